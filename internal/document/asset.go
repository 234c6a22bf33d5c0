package document

import "github.com/linkvet/linkvet/internal/lazyregexp"

var (
	mediaEnding = lazyregexp.New(
		`(?i)\.(?:a?png|jpe?g|gif|svg|webp|avif|ico|bmp|mp[34]|webm|mov|ogg|wav|pdf|woff2?|[ot]tf|eot)$`)
	downloadEnding = lazyregexp.New(`(?i)\.(?:zip|t?gz|s?css|[cm]?[jt]sx?|json|ya?ml|toml|xml|txt|csv|` +
		`sh|py|go|rs|c|h|java|ipynb|webmanifest|(?:doc|xls|ppt)x?)$`)
)

// IsMedia reports whether a name is that of an image, a recording, a font or a
// PDF. A fragment there is a hint for the viewer, and no anchor.
func IsMedia(name string) bool { return mediaEnding().MatchString(name) }

// IsAsset reports whether a name ends as the files do that pages link to, and not as "v1.2" or "os.path" do.
func IsAsset(name string) bool { return IsMedia(name) || downloadEnding().MatchString(name) }
