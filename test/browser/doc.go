// Package browser tests the HTML report in headless Chromium. The tests need the build tag "browser".
package browser
