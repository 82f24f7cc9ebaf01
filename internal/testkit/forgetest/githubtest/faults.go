package githubtest

import (
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const creationsPerMinute = 80

type fault struct {
	pattern    *regexp.Regexp
	afterDoing bool
	answer     reply
	// until is zero for a fault that lasts until it is mended.
	until time.Time
}

// Break implements forgetest.Repository.
func (s *server) Break(pattern string, afterDoing bool) (mend func()) {
	return s.addFault(&fault{pattern: regexp.MustCompile(pattern), afterDoing: afterDoing, answer: refuse(http.StatusBadGateway, "Server Error")})
}

// Answer gives the matching requests this answer, until mend is called.
func (s *server) Answer(pattern string, status int, header http.Header, body string) (mend func()) {
	return s.addFault(&fault{pattern: regexp.MustCompile(pattern), answer: reply{status: status, header: header, body: []byte(body)}})
}

// Limit puts the matching requests under a rate limit from now on, for a time or until mend is called.
func (s *server) Limit(pattern string, lasts time.Duration) (mend func()) {
	return s.addFault(&fault{pattern: regexp.MustCompile(pattern), until: s.clock.Now().Add(lasts)})
}

func (s *server) addFault(added *fault) (mend func()) {
	defer s.lock()()
	s.faults = append(s.faults, added)
	return func() {
		defer s.lock()()
		s.faults = slices.DeleteFunc(s.faults, func(each *fault) bool { return each == added })
	}
}

func (f *fault) matches(c call) bool {
	field := c.graphQLField()
	return f.pattern.MatchString(c.Method+" "+c.URL.Path) || (field != "" && f.pattern.MatchString(field))
}

func (s *server) withFaults(c call, handle handler) reply {
	now := s.clock.Now()
	for _, each := range s.faults {
		switch {
		case !each.matches(c):
		case each.until.IsZero():
			if each.afterDoing {
				handle(c)
			}
			return each.answer
		case now.Before(each.until):
			return limited(each.until.Sub(now))
		}
	}
	if c.Method == http.MethodPost && strings.HasPrefix(c.URL.Path, "/repos/") {
		recent := slices.DeleteFunc(s.creations[c.user], func(at time.Time) bool { return now.Sub(at) >= time.Minute })
		s.creations[c.user] = recent
		if len(recent) >= creationsPerMinute {
			return limited(time.Minute - now.Sub(recent[0]))
		}
		s.creations[c.user] = append(recent, now)
	}
	return handle(c)
}

func limited(lasts time.Duration) reply {
	answer := refuse(http.StatusForbidden, "You have exceeded a secondary rate limit. Please wait a few minutes before you try again.")
	answer.header.Set("Retry-After", strconv.Itoa(int(lasts/time.Second)+1))
	return answer
}
