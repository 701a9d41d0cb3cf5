package boot

import "testing"

func TestExcerptShowsOnlyWhatIsSafe(t *testing.T) {
	for _, c := range []struct{ line, token, want string }{
		{`./config.sh --token AABCNRY7TOKEN12345 --name {0x2d46307f4fc0}`, "{0x2d46307f4fc0}", `… --token … --name {0x2d46307f4fc0}`},
		{`curl -u admin:Cnry7Pa55word https://<HOST>/`, "<HOST>", `curl …<HOST>…`},
		{`DB_PASSWORD='Xy12ab34,Cnry7 Pa55word' DB_HOST=<HOST>`, "<HOST>", `DB_PASSWORD=…<HOST>`},
		{`mysql -pCnry7Pa55word --password=Cnry7`, "", `… --password=…`},
		{`    - name: Cnry7`, "", `    - name: …`},
		{`cluster-name = "shop"`, "", `cluster-name = …`},
		{`admin:Cnry7Pa55word`, "", ``},
		{`Q25yeTdQYTUdvcmQ=`, "", ``},
		{`QyeTdQYTUdvcmQ==`, "", ``},
	} {
		if got := excerpt(c.line, 0, []string{c.token}); got != c.want {
			t.Errorf("excerpt(%q) = %q, want %q", c.line, got, c.want)
		}
	}
}
