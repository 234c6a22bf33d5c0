package address_test

import (
	"strings"
	"testing"

	"github.com/linkvet/linkvet/internal/address"
)

func TestActionOf(t *testing.T) {
	const always, signedIn, never = "always", "signed in", "never"
	for when, list := range map[string]string{
		always: `/notifications/unsubscribe-auth/KEY /notifications/beacon/KEY.gif /o/r/unsubscribe_via_email/KEY /unsubscribe?u=7&id=KEY /list/unsub.php?e=a%40b.org
			/-/sent/KEY/unsubscribe /email/opt-out/4711 /news?unsubscribe=1 /logout /sign_out.php /wp-login.php?action=logout&_wpnonce=1f
			/doku.php?id=start&do=edit /shop?add-to-cart=12 /users/confirmation?confirmation_token=abc /verify-email/KEY
			/reset/MQ/KEY/ /email/verify/12/KEY /auth/login?token=abc /admin.php?op=delete_user&id=4
			/item/lamp?action=delete /?action=activate&user=12 /w?action=watch&token=a /verify-email?code=483920`,
		signedIn: `/users/sign_out /posts/12/delete /api/unsubscribe /wiki/Logout /confirm /api/unsubscribe?view=net-8.0
			/index.php?action=watch&v=12 /help?task=reset-password /news?action=subscribe&page=2 /privacy/opt-out?lang=1`,
		never: `/ /posts/how-to-unsubscribe /posts/how-to-unsubscribe?fbclid=KEY /unsubscribe-patterns /search?q=unsubscribe
			/login /login?state=KEY /doku.php?id=edit&do=index /o/r/blob/0a1b2c3d4e5f60718293a4b5c6d7e8f901234567/verify.go
			/o/verify/commit/KEY /delete/ten-tips-for-2020 /files/KEY /docs/edit /guide#logout
			/docs/verify-email?code=python`,
	} {
		for rest := range strings.FieldsSeq(list) {
			url := "https://a.org" + strings.ReplaceAll(rest, "KEY", "Zq7Kd2Lm9Xw4Rt6Yb8Nc")
			got := never
			if address.ActionOf(url, false).Verb != "" {
				got = always
			} else if address.ActionOf(url, true).Verb != "" {
				got = signedIn
			}
			if got != when {
				t.Errorf("%s acts %s, want %s", rest, got, when)
			}
		}
	}
}
