package policy

import (
	"regexp"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/aws/iampolicy"
)

// arn checks a resource where the service is known to: others take forms of their own, such as execute-api:/*.
func (j *judge) arn(element string, n *Node) {
	if j.Use != iampolicy.Bucket && (!j.Use.StoredByIAM() || j.Use == iampolicy.Trust) {
		return
	}
	if fault := arnFault(n.Text, j.Use); fault != "" {
		example := []string{"arn:aws:SERVICE:REGION:ACCOUNT:RESOURCE"}
		if j.Use == iampolicy.Bucket || strings.HasPrefix(n.Text, "arn:aws:s3:") {
			example = []string{"arn:aws:s3:::BUCKET", "arn:aws:s3:::BUCKET/*"}
		} else if strings.HasPrefix(n.Text, "arn:aws:iam:") {
			example = []string{"arn:aws:iam::ACCOUNT:TYPE/NAME"}
		}
		j.reject(ruleARN, n.At, fault, "Use this form:\n"+n.At.Syntax.list(element, example...))
	}
}

// arnFault lets a short ARN pass in an IAM policy, where IAM fills the missing fields with wildcards.
func arnFault(text string, use iampolicy.Use) string {
	start, whole := knownStart(text)
	switch {
	case text == "*" && use == iampolicy.Bucket:
		return "A bucket policy's resource must be the bucket or its objects, not *."
	case withoutHoles(text) == "*", !whole && start == "arn:"[:min(len(start), len("arn:"))]:
		return ""
	case !strings.HasPrefix(start, "arn:"):
		return "A resource is neither an ARN nor *."
	}
	fields := strings.SplitN(start, ":", 6)
	if !whole {
		fields = fields[:len(fields)-1]
	}
	fixed := func(i int) bool { return i < len(fields) && !strings.ContainsAny(fields[i], "*?") }
	regional := fixed(3) && fields[3] != ""
	switch {
	case fixed(1) && fields[1] != "aws" && !strings.HasPrefix(fields[1], "aws-"):
		return "An ARN's partition is not aws or another of AWS's."
	case regional && fields[2] == "iam":
		return "An IAM ARN has a region."
	case regional && fields[2] == "s3" && fixed(4) && fields[4] == "":
		return "A bucket's ARN has a region."
	case use == iampolicy.Bucket && (fixed(2) && !strings.HasPrefix(fields[2], "s3") || whole && len(fields) < 6):
		return "A bucket policy's resource is not the ARN of a bucket or its objects."
	}
	return ""
}

// level is what an S3 action or ARN is about.
type level int

const (
	eitherLevel level = iota
	bucketLevel
	objectLevel
)

var (
	bucketAction = regexp.MustCompile(`(?i)^s3:((List|Get|Put|Delete)Bucket[a-z]{0,30}|(Get|Put)(Lifecycle|Replication|Encryption)Configuration)$`)
	objectAction = regexp.MustCompile(`(?i)^s3:((Get|Put|Delete|Restore)Object(Version)?(Acl|Tagging|Attributes|Retention|LegalHold|Torrent)?|AbortMultipartUpload|ListMultipartUploadParts)$`)
)

func arnLevel(n *Node) level {
	_, name, isS3 := strings.Cut(n.Text, ":s3:::")
	switch {
	case n.Kind != String:
		return eitherLevel
	case strings.Contains(n.Text, "/"):
		return objectLevel
	case strings.ContainsAny(name, Hole+"*?$") || !isS3:
		return eitherLevel
	}
	return bucketLevel
}

// bucketActions applies S3's rule that each action must fit some resource of its statement.
func (j *judge) bucketActions(s *Node) {
	f, ok := s.has("Resource")
	if !ok || f.Value.Open {
		return
	}
	resources := f.Value.each()
	only := arnLevel(resources[0])
	if only == eitherLevel || slices.ContainsFunc(resources, func(n *Node) bool { return arnLevel(n) != only }) {
		return
	}
	misfit, fault := bucketAction, " applies to a bucket, but the statement lists only objects."
	if only == bucketLevel {
		misfit, fault = objectAction, " applies to objects, but the statement lists only the bucket."
	}
	if action := s.find("Action", misfit.MatchString); action != nil {
		j.reject(ruleBucketResource, action.At, action.Text+fault,
			"List both the bucket and its objects:\n"+f.Key.At.Syntax.list("Resource", "arn:aws:s3:::BUCKET", "arn:aws:s3:::BUCKET/*"))
	}
}
