package githubtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strconv"
	"time"
)

type reply struct {
	status int
	header http.Header
	body   []byte
}

// object is any JSON object. Answers are spelt out here, so that they share no mistake with the client's types.
type object map[string]any

func (a reply) write(w http.ResponseWriter, now time.Time) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.Header().Set("Date", now.UTC().Format(http.TimeFormat))
	maps.Copy(w.Header(), a.header)
	w.WriteHeader(a.status)
	_, _ = w.Write(a.body)
}

func respond[Body object | []object](status int, body Body) reply {
	encoded, _ := json.Marshal(body) // An object holds only what JSON has.
	return reply{status: status, header: http.Header{}, body: encoded}
}

func refuse(status int, message string) reply { return respond(status, object{"message": message}) }

var notFound = refuse(http.StatusNotFound, "Not Found")

func invalid(message string) reply {
	return respond(http.StatusUnprocessableEntity, object{"message": "Validation Failed", "errors": []object{{"code": "custom", "message": message}}})
}

// unprocessable is how the endpoint for reviews refuses: with plain strings.
func unprocessable(message string) reply {
	return respond(http.StatusUnprocessableEntity, object{"message": "Unprocessable Entity", "errors": []string{message}})
}

const (
	defaultPageSize = 30
	maxPageSize     = 100
)

// page answers with one page of a list, which is under the key if there is one.
func page(c call, key string, items []object) reply {
	query := c.URL.Query()
	size, _ := strconv.Atoi(query.Get("per_page"))
	size = min(cmp.Or(max(size, 0), defaultPageSize), maxPageSize)
	number, _ := strconv.Atoi(query.Get("page"))
	number = max(number, 1)
	end := min(number*size, len(items))
	shown := append([]object{}, items[min((number-1)*size, end):end]...)
	answer := respond(http.StatusOK, shown)
	if key != "" {
		answer = respond(http.StatusOK, object{"total_count": len(items), key: shown})
	}
	if end < len(items) {
		query.Set("page", strconv.Itoa(number+1))
		answer.header.Set("Link", fmt.Sprintf(`<https://api.github.com%s?%s>; rel="next"`, c.URL.Path, query.Encode()))
	}
	return answer
}

// orNull is how GitHub gives what is empty.
func orNull[Value comparable](value Value) *Value {
	var zero Value
	if value == zero {
		return nil
	}
	return &value
}
