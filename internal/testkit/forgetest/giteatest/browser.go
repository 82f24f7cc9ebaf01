package giteatest

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
)

// submitForm signs in and posts a form as a browser does, for what the API cannot do.
func (s *server) submitForm(login, path string, form url.Values) error {
	jar, err := cookiejar.New(nil)
	if err != nil {
		return err
	}
	browser := &http.Client{Jar: jar}
	if err := s.postForm(browser, "/user/login", url.Values{"user_name": {login}, "password": {password}}); err != nil {
		return err
	}
	return s.postForm(browser, path, form)
}

func (s *server) postForm(browser *http.Client, path string, form url.Values) error {
	request, err := http.NewRequest(http.MethodPost, s.front.URL+path, strings.NewReader(form.Encode()))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set(setUpHeader, "1")
	for _, cookie := range browser.Jar.Cookies(request.URL) {
		if cookie.Name == "_csrf" {
			request.Header.Set("X-Csrf-Token", cookie.Value)
		}
	}
	_, err = exchange(browser, request)
	return err
}
