package claude

import (
	"regexp"
	"slices"
	"strings"

	"twofold/internal/agent/stream"
)

// providerVariable errs towards refusing: a wrong guess costs the user one line of settings.
var providerVariable = regexp.MustCompile(`(?i)^(ANTHROPIC_\w*(URL|RESOURCE|SOCKET|PROJECT_ID|HEADERS)|(HTTPS?|ALL)_PROXY)$`)

// accountVariables choose the account and the region, by the switch of their cloud. Without it they are for the project's own program.
var accountVariables = map[string][]string{
	"CLAUDE_CODE_USE_BEDROCK": {"AWS_PROFILE", "AWS_REGION", "AWS_DEFAULT_REGION"},
	"CLAUDE_CODE_USE_VERTEX":  {"CLOUD_ML_REGION", "GOOGLE_CLOUD_PROJECT", "GCLOUD_PROJECT"},
}

// reroutes says whether setting a variable would send the requests elsewhere than env does.
func reroutes(env stream.Env, name, value string) bool {
	if strings.HasPrefix(name, "CLAUDE_CODE_USE_") {
		isAboutTools := strings.HasSuffix(name, "_TOOL") || strings.HasSuffix(name, "_SEARCH")
		return !isAboutTools && isOn(value) != isOn(env[name])
	}
	for cloud, names := range accountVariables {
		if isOn(env[cloud]) && slices.Contains(names, name) {
			return value != env[name]
		}
	}
	return providerVariable.MatchString(name) && value != env[name]
}

func isOn(value string) bool {
	return !slices.Contains([]string{"", "0", "false", "no", "off"}, strings.ToLower(value))
}
