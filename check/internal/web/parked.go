package web

import "math"

const (
	isParked    = "the domain is parked"
	isForSale   = "the domain is for sale"
	hasExpired  = "the domain has expired"
	isSuspended = "the hosting account is suspended"
	isFresh     = "the server shows the page of a fresh installation"
	isUnclaimed = "no site has this name"

	// longStub is for the default pages that explain their server's configuration.
	longStub = 6000
)

// parkedAddresses are where a site that is no longer there redirects to.
var parkedAddresses = []addressSign{
	{isSuspended, re(`/cgi-sys/suspendedpage\.cgi$`)},
	{isFresh, re(`/cgi-sys/defaultwebpage\.cgi$`)},
	{isFresh, re(`/wp-admin/(?:install|setup-config)\.php$`)},
	{isUnclaimed, re(`^wordpress\.com/typo/?$`)},
	{isForSale, re(`^(?:www\.)?hugedomains\.com/domain_profile\.cfm$`)},
	{
		isForSale,
		re(`^(?:www\.)?(?:(?:afternic|godaddy)\.com/forsale|forsale\.godaddy\.com|` +
			`dan\.com/buy-domain|sedo\.com/search/details)\b`),
	},
}

// parkedPages are what it shows instead. The first that matches counts.
var parkedPages = []sign{
	{name: isParked, element: css("html[data-adblockkey]"), maxText: math.MaxInt},
	{name: isParked, script: re(`\bwindow\.(?:park|LANDER_SYSTEM)\s*=`)},
	{name: isParked, script: re(`location(?:\.href\s*=\s*|\.replace\(|\s*=\s*)["']/lander["'?]`), title: re(`^$`)},
	{
		name: isParked, resource: re(`//[\w.]*sedoparking\.com/`),
		title: re(`Resources and Information\.$`), maxText: longStub,
	},
	{name: isParked, resource: re(`//[\w.]*(?:sedoparking\.com|parkingcrew\.net)/`)},
	{name: isParked, element: css(`iframe[src*="//parkingpage.namecheap.com"], frame[src*="//parkingpage.namecheap.com"]`)},
	{name: isParked, title: re(`^Parked Domain name on Hostinger DNS system$`), maxText: longStub},
	{name: isForSale, title: re(`^\S+ is for sale \| HugeDomains$`), maxText: math.MaxInt},

	{
		name:  isSuspended,
		title: re(`(?i)^(?:this )?(?:hosting )?(?:account|website|site) (?:has been |is )?suspended[.!]?$`),
	},

	{name: isFresh, title: re(`^Welcome to (?:nginx|OpenResty)(?: on \w+)?!$`)},
	{
		name: isFresh, title: re(`^Apache2 \w+ Default Page: It works$`), text: re(`default welcome page`), maxText: longStub,
	},
	{name: isFresh, title: re(`^Apache2 \w+ Default Page: It works$`)},
	{name: isFresh, title: re(`^(?:It works! Apache httpd)?$`), text: re(`^It works!\s*$`)},
	{
		name:    isFresh,
		title:   re(`^(?:Test Page for the (?:Apache |Nginx )?HTTP Server\b|(?:Apache )?HTTP Server Test Page\b)`),
		maxText: longStub,
	},
	{name: isFresh, title: re(`^Caddy works!$`), text: re(`Your web server is working`), maxText: longStub},
	{name: isFresh, title: re(`^(?:Caddy works!|IIS Windows(?: Server)?|IIS\d)$`)},
	{name: isFresh, title: re(`^(?:Domain Default page|Web Server's Default Page)$`), maxText: longStub},
	{name: isFresh, title: re(`^Apache Tomcat\b`), text: re(`you've successfully installed Tomcat`), maxText: longStub},
	{name: isFresh, title: re(`^Welcome page$`), text: re(`(?i)lighttpd|Placeholder page`), maxText: longStub},

	{
		name: isForSale, needsProbe: true,
		title:   re(`(?i)^(?:(?:the |this )?domain(?: name)?(?: \S+\.\S+)?|\S+\.[a-z]{2,}) (?:is |may be )?for sale\b`),
		maxText: longStub,
	},
	{
		name: isForSale, needsProbe: true,
		text: re(`(?i)\b(?:buy this domain|this domain(?: name)? (?:is|may be) (?:available )?for (?:sale|purchase))\b`),
	},
	{name: isForSale, needsProbe: true, namesHost: true,
		text: re(`(?i)\b(?:for sale|make an offer|zu verkaufen|zum verkauf|te koop|en venta|` +
			`in vendita|na sprzeda)|à vendre|à venda|прода[её]тся|出售`)},
	{name: hasExpired, needsProbe: true, text: re(`(?i)\bthis domain(?: name| registration)? (?:has|is) expired\b`)},
	{name: isParked, needsProbe: true, text: re(`(?i)\bthis (?:domain(?: name)?|web ?page) (?:is|has been) parked\b`)},
}
