package sarif

import "github.com/takeover/takeover/pkg/result"

// Log is the part of SARIF 2.1.0 that takeover writes.
type Log struct {
	Schema  string `json:"$schema"`
	Version string `json:"version"`
	Runs    []run  `json:"runs"`
}

type run struct {
	Tool        tool         `json:"tool"`
	Invocations []invocation `json:"invocations"`
	Results     []alert      `json:"results"`
}

type tool struct {
	Driver driver `json:"driver"`
}

type driver struct {
	Name  string       `json:"name"`
	Rules []descriptor `json:"rules"`
}

type descriptor struct {
	ID            string         `json:"id"`
	Short         message        `json:"shortDescription"`
	Full          message        `json:"fullDescription"`
	Help          message        `json:"help"`
	Configuration configuration  `json:"defaultConfiguration"`
	Properties    ruleProperties `json:"properties"`
}

type configuration struct {
	Level level `json:"level"`
}

type ruleProperties struct {
	Tags  []string `json:"tags"`
	Score string   `json:"security-severity"`
}

type invocation struct {
	Successful    bool           `json:"executionSuccessful"`
	Notifications []notification `json:"toolExecutionNotifications"`
}

type notification struct {
	Level   level   `json:"level"`
	Message message `json:"message"`
}

// alert is what SARIF calls a result.
type alert struct {
	RuleID       string          `json:"ruleId"`
	RuleIndex    int             `json:"ruleIndex"`
	Level        level           `json:"level"`
	Message      message         `json:"message"`
	Locations    []location      `json:"locations"`
	Fingerprints fingerprints    `json:"partialFingerprints"`
	Suppressions []suppression   `json:"suppressions"`
	Properties   alertProperties `json:"properties"`
}

type alertProperties struct {
	Severity result.Severity `json:"severity"`
}

type fingerprints struct {
	// Line is the only key that GitHub reads.
	Line string `json:"primaryLocationLineHash"`
	Row  string `json:"takeoverRow/v1"`
}

type suppression struct {
	Kind          string `json:"kind"`
	Status        string `json:"status"`
	Justification string `json:"justification"`
}

type location struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			Line int `json:"startLine"`
		} `json:"region"`
	} `json:"physicalLocation"`
}

type message struct {
	Text string `json:"text"`
}

type level string

const (
	levelNote    level = "note"
	levelWarning level = "warning"
	levelError   level = "error"
)
