//go:build e2e && unix

package html

import (
	"regexp"
	"testing"
)

const (
	focused = `document.activeElement.id || document.activeElement.textContent`
	count   = `document.getElementById("count").textContent`
	rows    = `document.querySelectorAll("#resources tbody tr").length`
	paper   = `getComputedStyle(document.body).backgroundColor`
)

func TestInChromium(t *testing.T) {
	b := launch(t)
	run := func(name string, test func(*testing.T)) {
		t.Run(name, func(t *testing.T) {
			b.t, b.incidents = t, nil
			test(t)
			for _, incident := range b.incidents {
				t.Errorf("unexpected: %s", incident)
			}
		})
	}

	run("hostile names stay text, even without the policy", func(t *testing.T) {
		text := mustRender(t, hostileDocument())
		for _, page := range []string{text, regexp.MustCompile(`<meta http-equiv[^>]*>`).ReplaceAllString(text, "")} {
			b.open(page)
			b.expect(`window.ran`, "undefined")
			b.expect(`document.scripts.length`, "2")
			b.expect(`document.querySelectorAll("img, [onerror], [src], a:not([href^='#'])").length`, "0")
			b.expect(`/[\u202e\u2028]/.test(document.body.textContent)`, "false")
			b.expect(`document.querySelector("#resources code").textContent.startsWith("</script></style>")`, "true")
		}
	})

	run("50,000 rows by keyboard", func(t *testing.T) {
		b.open(mustRender(t, estate(50_000)))
		b.expect(count, "1–25 of 50,000")
		b.press("Tab")
		b.expect(focused, "Skip to the content")
		b.press("Enter")
		b.expect(focused, "content")
		b.expect(`document.getElementById("search").focus()`, "undefined")
		b.call("Input.insertText", params{"text": "ID-4"})
		b.expect(count, "1–25 of 10,000 that match, among 50,000")
		for _, step := range [][2]string{{"status", "5,000"}, {"service", "1,666"}, {"region", "333"}, {"account", "48"}} {
			b.press("Tab", "ArrowDown")
			b.expect(focused, step[0])
			b.expect(count, "1–25 of "+step[1]+" that match, among 50,000")
		}
		b.expect(`document.getElementById("previous").focus()`, "undefined")
		b.press("Tab", "Enter", "Enter")
		b.expect(focused, "next")
		b.expect(count, "26–48 of 48 that match, among 50,000")
		b.expect(rows, "23")
		b.expect(`document.getElementById("search").select()`, "undefined")
		b.expect(`document.getElementById("search").focus()`, "undefined")
		b.call("Input.insertText", params{"text": "absent"})
		b.expect(count, "None of 50,000 matches.")
	})

	run("themes, print and a phone", func(t *testing.T) {
		const light, dark = "rgb(255, 255, 255)", "rgb(21, 24, 29)"
		b.call("Emulation.setDeviceMetricsOverride", params{"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": true})
		b.call("Emulation.setEmulatedMedia", params{"features": []params{{"name": "prefers-color-scheme", "value": "dark"}}})
		b.open(mustRender(t, estate(300)))
		b.expect(`document.documentElement.scrollWidth`, "360")
		b.expect(paper, dark)
		b.press("Tab", "Tab", "Enter")
		b.expect(paper, light)
		b.press("Enter")
		b.expect(paper, dark)
		b.call("Emulation.setEmulatedMedia", params{"media": "print"})
		b.expect(paper, light)
		b.expect(`dispatchEvent(new Event("beforeprint")) && `+rows, "300")
	})

	run("without scripts", func(t *testing.T) {
		b.call("Emulation.setScriptExecutionDisabled", params{"value": true})
		b.open(mustRender(t, estate(300)))
		b.expect(rows, "200")
		b.expect(`document.getElementById("filters").hidden`, "true")
	})
}
