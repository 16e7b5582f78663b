package terragrunt

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/takeover/takeover/internal/text/phrase"
)

var (
	variableName   = regexp.MustCompile(`^[A-Za-z_][\w.-]{0,99}$`)
	credentialName = regexp.MustCompile(`(?i)secret|token|passw|passphrase|credential|private|auth|cookie|session|signature|webhook|(access|api)_?key|` +
		`(^|_)(pass|pwd?|pat|creds?|dsn|jwt|pem|psk|cert|salt)(_|$)|keys?(_(id|\d+|base64|b64))?$|(database|db)_ur[il]|connection_string`)
	stateKeyName = regexp.MustCompile(`(?i)^((tf|tg|terraform|terragrunt|remote|s3)_?)*(state|backend)_key$`)

	environmentVariable = regexp.MustCompile(`(?i)(^|_)(env|environment|stage)(_name)?$`)
	regionVariable      = regexp.MustCompile(`(?i)^((tf_var|tg|aws|default)_)*region$`)
	environmentName     = regexp.MustCompile(`^(dev|development|test|testing|qa|uat|stage|staging|preprod|prod|production|sandbox|integration)$`)
	regionName          = regexp.MustCompile(`^[a-z]{2}(-[a-z]+)+-\d$`)
	environmentFolders  = []string{"env", "envs", "environments"}
)

// getEnv takes the environment's value, else the default, else what the unit's directory suggests.
// Whoever runs Terragrunt may have another environment, so each is an assumption.
func (c *config) getEnv(name string, fallback cty.Value, at phrase.Phrase) cty.Value {
	if !variableName.MatchString(name) {
		return unknown(phrase.New("terragrunt.env-unnamed", "%s does not name a variable", at))
	}
	if credentialName.MatchString(name) && !stateKeyName.MatchString(name) {
		return unknown(phrase.New("terragrunt.env-credential", "%s names %s, which may be a credential and is not read", at, name))
	}
	if value, _ := c.LookupEnv(name); value != "" {
		return cty.StringVal(value).Mark(fromEnvironment{}).Mark(assumption(phrase.New("assumed.set",
			"%s is as set in this environment", name)))
	}
	if !fallback.IsNull() {
		return fallback.Mark(assumption(phrase.New("assumed.unset", "%s is unset, so its default applies", name)))
	}
	if value := suggest(name, filepath.ToSlash(between(c.Dir, c.unit))); value != "" {
		return cty.StringVal(value).Mark(assumption(phrase.New("assumed.from-directory",
			"%s is %s, as the directory's name suggests", name, value)))
	}
	return unknown(phrase.New("terragrunt.env-unset", "%s needs %s, which is not set", at, name))
}

// suggest returns the name in a path that fits a variable, if exactly one does.
func suggest(variable, dir string) string {
	var fitting []string
	segments := strings.Split(dir, "/")
	for i, segment := range segments {
		inFolder := i > 0 && i < len(segments)-1 && slices.Contains(environmentFolders, segments[i-1])
		isRegion := regionName.MatchString(segment)
		isEnvironment := !isRegion && (inFolder || environmentName.MatchString(segment))
		if (isEnvironment && environmentVariable.MatchString(variable)) || (isRegion && regionVariable.MatchString(variable)) {
			fitting = append(fitting, segment)
		}
	}
	slices.Sort(fitting)
	fitting = slices.Compact(fitting)
	if len(fitting) != 1 {
		return ""
	}
	return fitting[0]
}
