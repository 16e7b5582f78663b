package secrets

import (
	"regexp"
	"slices"
	"strings"
)

const (
	// gives is what stands between a name and its value.
	gives  = `\\?["']?\s*[:= ]\s*\\?["']?`
	uuid   = `[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`
	digest = `(?:[0-9a-fA-F]{128}|[0-9a-fA-F]{64}|[0-9a-fA-F]{40}|[0-9a-f]{32})`
	commit = `(?:[0-9a-f]{40}|[0-9a-f]{7,12})`
)

// harmlessForms are the values that look generated and are no secret. A pattern's group, if it has one, is the value.
var harmlessForms = compileAll(
	// What AWS names.
	`arn:aws[a-z-]*:[a-z0-9-]*:[a-z0-9*-]*:(?:\d{12}|[a-z0-9]{2,11}|\*)?:[\w+.@:/*$-]+`,
	`\b[a-z]+(?:-[a-z]+)*-0[0-9a-f]{16}`,
	`\b(?:i|ami|vpc|subnet|sg|vol|snap|eni|igw|rtb|acl|eipalloc|vpce|pcx|pl|fs|dopt|vgw|cgw|vpn)-[0-9a-f]{8}`,
	`\b[a-z0-9][a-z0-9.-]*\.(?:amazonaws\.com|cloudfront\.net|on\.aws|awsapprunner\.com|awsglobalaccelerator\.com|amplifyapp\.com)`,
	`://[\w.:-]+/\d{12}/([\w.-]+)`, // a queue
	`\boidc\.eks\.[\w.-]+/id/[0-9A-F]{32}|\b(?:app|net|gwy|targetgroup)/[\w-]+/[0-9a-f]{16}`,
	`\b(?:public\.ecr\.aws|s3:/)/[a-z0-9.-]+`,
	`\b[a-z]{2}(?:-[a-z]+)+-\d(?:_[A-Za-z0-9]{9}|:`+uuid+`)`, // a Cognito pool
	`\b(?:o-[a-z0-9]{10}|ou-[a-z0-9]{4}-[a-z0-9]{8}|mrk-[0-9a-f]{32})`,
	`(?i:kms|request)[\w -]*`+gives+`(`+uuid+`)`,
	`(?i:(?:zone|distribution)[_-]?(?:id)?)`+gives+`([ZE][A-Z0-9]{10,21})`,
	`(?i:(?:rest_?api|gateway|^api)[_-]?id)`+gives+`([a-z0-9]{10})`,
	`\b(?:aws|random|tls|null)_[a-z0-9_]+\.[a-z0-9_]+`, // an address
	// A resource's name, with the suffix that CloudFormation, Terraform or a person gave it.
	`(?i:name|bucket|table|queue|topic|stream|cluster|function|group|role)`+gives+`[/\w.-]*[A-Za-z]{3}-([A-Z0-9]{8,14}|[0-9a-f]{6,12})`,
	`20\d{16}[0-9a-f]{8}|20\d\d[01]\d[0-3]\d(?:T?[0-2]\d[0-5]\d[0-5]\d)?Z?|\d{4}-\d\d-\d\dT[\d:.]+Z?`,
	// Digests, commits and images.
	`\bsha(?:1|256|512)[:=]`+digest,
	`(?i:sha\d*(?:sum)?|digest|checksum|md5(?:sum)?|etag|fingerprint|thumbprint|recv-keys?|keyid)`+gives+`(?:0x)?(`+digest+`|[0-9A-F]{16})`,
	`(`+digest+`) [ *][^|]*\| *(?:sha\d+|md5)sum`,
	`(?i:commit|sha|rev|revision|ref|version|tag|release|build|checkout)`+gives+`(?:[\w.]+-)*g?(`+commit+`)`,
	`(?:(?i:image)`+gives+`|\.[a-z]+(?::\d+)?/|\b(?:pull|run) .*)[a-z0-9._/-]+:(?:[\w.]+-)*(`+commit+`)`,
	`^user_data=([0-9a-f]{40})$`, // Older providers store only this digest.
	`\b(?:ssh-(?:rsa|ed25519|dss)|ecdsa-sha2-nistp\d+) AAAA[A-Za-z0-9+/]+=*`,
	// Names of the field that are not spelled like words.
	`\b(?:nvme\d+n\d+(?:p\d+)?|[a-z]{1,4}\d[a-z-]{0,7}\.(?:\d*xlarge|metal)|P(?:\d+D)?T(?:\d+[HMS])+|\d+\.\d+)`,
	`\b(?:X(?:mx|ms|ss|mn)\d+[kmgKMG]|utf8mb[34]|(?:\w+_)?[eE]d25519|e2fs\w+|deb\d+u\d+|(?:\d{1,2}[dhms]){2,3}|rwxr|`+
		`[dD]?[yY]{2,4}-?MM-?[dD]{2}|HHmmss)`,
	`-XX:[+-]?(?:Use[A-Z0-9]{1,2}GC|(?:[A-Z][a-z]{2,}|GC|G1)+)?|-D[a-z]{2,10}(?:\d[a-z]\d?)?\.`,
	`(?:A-Za-z|a-zA-Z)(?:0-9)?|0-9(?:A-Za-z|a-zA-Z|a-fA-F)|#[0-9a-fA-F]{6}\b|(?:%[A-Za-z]){2,}`,
	`(?:^|\s)(?:curl|wget|tar|apt-get|rsync|set|grep|netstat|ss|rpm|ls|unzip|ssh|nc) (?:[^|;]* )?-([A-Za-z]{2,7})\b`,
)

func compileAll(sources ...string) (patterns []*regexp.Regexp) {
	for _, source := range sources {
		patterns = append(patterns, regexp.MustCompile(source))
	}
	return patterns
}

// unknownInLine returns the parts of a line that are neither plain nor of a harmless form. name may name its value.
func unknownInLine(name, line string) []span {
	if len(nonPlainSpans(line, nil)) == 0 {
		return nil
	}
	prefix := ""
	if name != "" {
		prefix = name + "="
	}
	harmless := make([]bool, len(prefix)+len(line))
	for _, form := range harmlessForms {
		for _, at := range form.FindAllStringSubmatchIndex(prefix+line, -1) {
			for i := at[len(at)-2]; i < at[len(at)-1]; i++ {
				harmless[i] = true
			}
		}
	}
	return nonPlainSpans(line, func(run span) bool {
		return !slices.Contains(harmless[len(prefix)+run.start:len(prefix)+run.end], false)
	})
}

// nonPlainSpans returns the parts of a line that are not plain. A part is what lies between the plain words of one token,
// so the host and the directories stay of a URL that ends in a key, and nothing stays of a key with signs in it.
func nonPlainSpans(line string, isHarmless func(run span) bool) (parts []span) {
	for token := range tokens(line) {
		var stretch []span
		from := token.start
		judge := func(to int) {
			if len(stretch) > 0 && !isPlain(line, stretch, to) {
				parts = append(parts, widen(line, span{stretch[0].start, stretch[len(stretch)-1].end}, span{from, to}, token))
			}
			stretch = stretch[:0]
		}
		for run := range runs(line, token) {
			if isWord(line, run) || isHarmless != nil && isHarmless(run) {
				judge(run.start)
				from = run.end
			} else {
				stretch = append(stretch, run)
			}
		}
		judge(token.end)
	}
	return parts
}

// widen adds to a part the signs around it, up to the limits, but for those that only set it off from its neighbours.
func widen(line string, part, limits, token span) span {
	before, after := line[limits.start:part.start], line[part.end:limits.end]
	if limits.start > token.start {
		before = strings.TrimPrefix(before[min(1, len(before)):], "//")
	}
	if limits.end < token.end {
		after = after[:max(0, len(after)-1)]
	}
	before = strings.TrimLeft(before, "([{<-=:/")
	after = strings.TrimRight(after, ")]}>,;.:/\\")
	return span{part.start - len(before), part.end + len(after)}
}
