package giteatest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
)

// Fields is the JSON body of a request.
type Fields map[string]any

// call uses the API directly, so that what a test sets up does not depend on the client under test.
func (s *server) call(login, method, path string, body Fields) ([]byte, error) {
	encoded, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequest(method, s.front.URL+"/api/v1"+path, bytes.NewReader(encoded))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(setUpHeader, "1")
	request.SetBasicAuth(login, password)
	return exchange(http.DefaultClient, request)
}

func exchange(client *http.Client, request *http.Request) ([]byte, error) {
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= http.StatusBadRequest {
		err = fmt.Errorf("%s %s: %s: %.500s", request.Method, request.URL.Path, response.Status, body)
	}
	return body, err
}

func (s *server) createUser(login string) error {
	account := Fields{"username": login, "password": password, "email": login + "@example.test", "must_change_password": false}
	if _, err := s.call(Admin, http.MethodPost, "/admin/users", account); err != nil {
		return err
	}
	body, err := s.call(login, http.MethodPost, "/users/"+login+"/tokens", Fields{"name": "test", "scopes": []string{"all"}})
	if err != nil {
		return err
	}
	var created struct {
		Token string `json:"sha1"`
	}
	if err := json.Unmarshal(body, &created); err != nil {
		return err
	}
	s.tokens.Store(login, created.Token)
	return nil
}
