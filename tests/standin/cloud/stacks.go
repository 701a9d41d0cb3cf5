package cloud

import (
	"net/http"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
)

func (s *Service) routeStacks(mux *http.ServeMux) {
	const (
		project = "/api/stacks/" + Organization + "/{project}"
		stack   = project + "/{stack}"
		update  = stack + "/{kind}/1"
	)
	done := answer(struct{}{})
	mux.Handle("POST "+project, accept(s.createStack))
	mux.HandleFunc("GET "+stack, s.getStack)
	mux.Handle("PATCH "+stack+"/tags", accept(s.setTags))
	mux.HandleFunc("GET "+stack+"/export", func(w http.ResponseWriter, _ *http.Request) { reply(w, s.state) })
	mux.Handle("GET "+stack+"/updates", answer(apitype.GetHistoryResponse{}))
	mux.HandleFunc("POST "+stack+"/update", s.createUpdate)
	mux.HandleFunc("POST "+stack+"/preview", s.createUpdate)
	// With no journal version in the answer, the CLI sends whole checkpoints.
	mux.Handle("POST "+update, answer(apitype.StartUpdateResponse{Version: 1, Token: Token}))
	mux.Handle("PATCH "+update+"/checkpoint", accept(s.saveCheckpoint))
	mux.Handle("POST "+update+"/renew_lease", answer(apitype.RenewUpdateLeaseResponse{Token: Token}))
	mux.Handle("POST "+update+"/events/batch", done)
	mux.Handle("POST "+update+"/complete", done)
}

func (s *Service) createStack(w http.ResponseWriter, r *http.Request, request apitype.CreateStackRequest) {
	s.stack = &apitype.Stack{
		OrgName: Organization, ProjectName: r.PathValue("project"), StackName: tokens.QName(request.StackName), Tags: request.Tags,
	}
	reply(w, apitype.CreateStackResponse{})
}

func (s *Service) getStack(w http.ResponseWriter, _ *http.Request) {
	if s.stack == nil {
		refuse(w, http.StatusNotFound, "no such stack")
		return
	}
	reply(w, s.stack)
}

func (s *Service) setTags(_ http.ResponseWriter, _ *http.Request, tags map[apitype.StackTagName]string) {
	s.stack.Tags = tags
}

func (s *Service) createUpdate(w http.ResponseWriter, _ *http.Request) {
	reply(w, apitype.UpdateProgramResponse{UpdateID: "1", RequiredPolicies: s.group})
}

func (s *Service) saveCheckpoint(_ http.ResponseWriter, _ *http.Request, request apitype.PatchUpdateCheckpointRequest) {
	s.state = apitype.UntypedDeployment{Version: request.Version, Features: request.Features, Deployment: request.Deployment}
}
