package blog

import "github.com/linkvet/linkvet/extract/internal/words"

var (
	pageEndings = words.Of("html htm shtml xhtml php asp aspx")
	months      = words.Of("jan feb mar apr may jun jul aug sep oct nov dec")

	// All pages of platforms are blogs, and so is each subdomain of ownSubdomains.
	platforms = words.Of("medium.com dev.to zenn.dev qiita.com habr.com " +
		"hackernoon.com towardsdatascience.com write.as hey.com")
	ownSubdomains = words.Of(`
		wordpress.com substack.com ghost.io tumblr.com livejournal.com dreamwidth.org typepad.com
		posterous.com hashnode.dev svbtle.com`)
	postFolders = words.Of("posts post articles essays writing writings notes " +
		"thoughts journal diary entry entries til ramblings")

	// otherHosts and otherFolders name another sort of site, in a subdomain or in a path.
	otherHosts = words.Of(`
		docs doc documentation api wiki man manual help support learn kb developer developers
		forum forums discuss discourse community answers users internals lists list mail groups
		bugs bugzilla issues jira trac tracker git code svn hg ci packages download downloads files ftp`)
	otherFolders = words.Of(`
		docs doc documentation manual reference api guide guides tutorial tutorials book faq help support kb wiki man spec
		questions q forum forums t topic topics thread threads comments discussion issues bugs ticket
		pipermail mailman lists list mail archives
		news article press events event papers publications pubs paper doi courses slides talks video watch
		package packages project projects product products item dp software download downloads files uploads user users tag tags`)
	// otherSites date or title their pages as blogs do.
	otherSites = words.Of(`
		nytimes theguardian washingtonpost wsj forbes bloomberg reuters cnn cnbc bbc wired arstechnica techcrunch
		theverge theregister zdnet cnet engadget venturebeat slashdot phoronix infoq coindesk cointelegraph
		geeksforgeeks tutorialspoint gitlab bitbucket sourceforge readthedocs gitbook gitbooks nabble archive w3 lwn`)
	institutions = words.Of("edu ac gov")
	// sitePages are words in the titles of pages that are no posts.
	sitePages = words.Of("conduct terms privacy license licence faq download downloads")
)
