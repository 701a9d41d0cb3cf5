package cloud

import (
	"io"
	"net/http"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
)

// Pack is what the CLI published.
type Pack struct {
	apitype.CreatePolicyPackRequest
	// Archive is the gzipped tar file.
	Archive []byte
	// Complete is set once the CLI has said that the upload is done.
	Complete bool
	// Downloads counts the fetches of the archive.
	Downloads int
}

// Pack is the published pack.
func (s *Service) Pack() Pack {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.pack
}

const archivePath = "/archives/pack.tgz"

func (s *Service) routePolicies(mux *http.ServeMux) {
	const (
		org     = "/api/orgs/" + Organization
		version = org + "/policypacks/{name}/versions/{version}"
		group   = org + "/policygroups/" + apitype.DefaultPolicyGroup
	)
	mux.Handle("POST "+org+"/policypacks", accept(s.createPack))
	mux.HandleFunc("PUT "+archivePath, s.upload)
	mux.HandleFunc("GET "+archivePath, s.download)
	mux.HandleFunc("POST "+version+"/complete", s.complete)
	mux.HandleFunc("GET "+version, s.getPack)
	mux.HandleFunc("GET "+version+"/schema", s.schema)
	mux.Handle("PATCH "+group, accept(s.updateGroup))
	mux.Handle("GET "+group, answer(apitype.GetPolicyGroupResponse{Name: apitype.DefaultPolicyGroup, IsOrgDefault: true}))
}

func (s *Service) createPack(w http.ResponseWriter, _ *http.Request, request apitype.CreatePolicyPackRequest) {
	s.pack = Pack{CreatePolicyPackRequest: request}
	reply(w, apitype.CreatePolicyPackResponse{Version: 1, UploadURI: s.URL + archivePath})
}

func (s *Service) upload(w http.ResponseWriter, r *http.Request) {
	var err error
	if s.pack.Archive, err = io.ReadAll(r.Body); err != nil {
		refuse(w, http.StatusBadRequest, err.Error())
	}
}

func (s *Service) download(w http.ResponseWriter, _ *http.Request) {
	s.pack.Downloads++
	_, _ = w.Write(s.pack.Archive)
}

// find refuses a request for any pack but the published one. No version means the latest.
func (s *Service) find(w http.ResponseWriter, name, version string) bool {
	found := s.pack.Archive != nil && name == s.pack.Name && (version == "" || version == s.pack.VersionTag)
	if !found {
		refuse(w, http.StatusNotFound, "no policy pack "+name+" "+version)
	}
	return found
}

func (s *Service) complete(w http.ResponseWriter, r *http.Request) {
	s.pack.Complete = s.find(w, r.PathValue("name"), r.PathValue("version"))
}

func (s *Service) getPack(w http.ResponseWriter, r *http.Request) {
	if s.find(w, r.PathValue("name"), r.PathValue("version")) {
		reply(w, apitype.GetPolicyPackResponse{Name: s.pack.Name, Version: 1, VersionTag: s.pack.VersionTag, Policies: s.pack.Policies})
	}
}

func (s *Service) schema(w http.ResponseWriter, r *http.Request) {
	if !s.find(w, r.PathValue("name"), r.PathValue("version")) {
		return
	}
	schemas := map[string]apitype.PolicyConfigSchema{}
	for _, policy := range s.pack.Policies {
		if policy.ConfigSchema != nil {
			schemas[policy.Name] = *policy.ConfigSchema
		}
	}
	reply(w, apitype.GetPolicyPackConfigSchemaResponse{ConfigSchema: schemas})
}

func (s *Service) updateGroup(w http.ResponseWriter, _ *http.Request, request apitype.UpdatePolicyGroupRequest) {
	if removed := request.RemovePolicyPack; removed != nil && s.find(w, removed.Name, removed.VersionTag) {
		s.group = nil
	}
	if added := request.AddPolicyPack; added != nil && s.find(w, added.Name, added.VersionTag) {
		s.group = []apitype.RequiredPolicy{{
			Name: s.pack.Name, Version: 1, VersionTag: s.pack.VersionTag, PackLocation: s.URL + archivePath, Config: added.Config,
		}}
	}
}
