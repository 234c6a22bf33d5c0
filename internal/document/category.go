package document

import (
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A Category is what a file's name shows it to be.
type Category uint8

// The categories. The lists behind them say only what a file is not: one that they lack is Unknown.
const (
	Unknown Category = iota
	// Readable files are documents, prose or records.
	Readable
	Code
	// Settings include manifests, lock files and licences.
	Settings
	Media
	// OtherData is archives, databases, office files, XML, and mail, whose encodings cut addresses apart.
	OtherData
)

var categoriesByEnding = byEnding(map[Category]string{
	Readable: `dj org tex ltx typ textile pod wiki mediawiki creole gmi`,
	Code: `c h cc cpp cxx hh hpp m mm cu cl s asm go rs zig nim d v sv vhd java kt kts scala groovy gradle clj cljs cs fs vb
		swift dart js mjs cjs jsx ts mts cts tsx coffee flow vue svelte astro py pyi pyx rb rake php pl pm lua r
		hs ml mli elm ex exs erl hrl el lisp scm rkt f f90 sol nix tf hcl bzl bazel cmake mk am ac m4 in
		sh bash zsh fish ps1 bat cmd vim awk sql proto graphql gql thrift wat glsl dot feature patch diff
		css scss sass less styl hbs njk erb ejs liquid j2 jinja mustache pug haml twig tmpl tpl xsl xslt sty cls
		map snap stdout stderr golden`,
	Settings: `yml yaml toml ini cfg conf config properties env jsonc json5 lock sum mod work gemspec podspec cabal
		csproj sln props plist webmanifest pem crt asc sig`,
	OtherData: `xml rss atom arrow feather avro orc sqlite sqlite3 db xls xlsx ods doc docx odt ppt pptx epub rtf warc
		eml mbox xz lz4 br zip 7z rar tar tgz`,
	Media: `png apng jpg jpeg gif svg webp avif ico bmp mp3 mp4 webm mov ogg wav pdf woff woff2 otf ttf eot`,
})

var (
	// settingsName matches a hidden file, a licence, or a build's file such as Makefile or Dockerfile.dev.
	settingsName = lazyregexp.New(`^[._][a-zA-Z]|^(?i:(?:un)?licen[cs]e|copying|copyright)\b|^(?:[A-Z][a-z]+file|(?:CODE)?OWNERS|CNAME)\b`)
	manifestName = lazyregexp.New(`^\.[a-z]|(?i)^(?:package|composer|bower|deno)\.json$|` +
		`(?:config|manifest|schema|settings|shrinkwrap|\block|search[-_.]?index)(?:\.[\w.]+)?\.json$`)
)

// CategoryOf goes by a file's base name. JSON is Unknown, as it may be a dump or a program's settings.
func CategoryOf(name string) Category {
	name = trimSuffixes(name)
	format, hasFormat := formatsByEnding[endingOf(name)]
	category, isListed := categoriesByEnding[endingOf(name)]
	switch {
	case isListed:
		return category
	case format == JSON && manifestName().MatchString(name):
		return Settings
	case format == JSON:
		return Unknown
	case hasFormat:
		return Readable
	case settingsName().MatchString(name):
		return Settings
	}
	return Unknown
}

var downloadEnding = lazyregexp.New(`(?i)\.(?:zip|t?gz|s?css|[cm]?[jt]sx?|json|ya?ml|toml|xml|txt|csv|` +
	`sh|py|go|rs|c|h|java|ipynb|webmanifest|(?:doc|xls|ppt)x?)$`)

// IsMedia reports whether a name is that of an image, a recording, a font or a
// PDF. A fragment there is a hint for the viewer, and no anchor.
func IsMedia(name string) bool { return categoriesByEnding[endingOf(name)] == Media }

// IsAsset reports whether a name ends as the files do that pages link to, and not as "v1.2" or "os.path" do.
func IsAsset(name string) bool { return IsMedia(name) || downloadEnding().MatchString(name) }
