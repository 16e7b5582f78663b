package policy

import "strings"

type sample struct {
	use  Use
	text string
}

// in wraps statements in a document. In a sample ' is a quote, § a hole and ¤ a bucket's name.
func in(use Use, statements ...string) sample {
	return sample{use, "{'Version':'2012-10-17','Statement':[\n{" + strings.Join(statements, "},\n{") + "}]}"}
}

const (
	allow  = `'Effect':'Allow',`
	get    = `'Action':'s3:GetObject',`
	object = `'Resource':'arn:aws:s3:::b/*'`
	read   = allow + get + object
	who    = `,'Principal':{'AWS':'111122223333'}`
	anyone = `,'Principal':'*'`
	assume = allow + `'Action':'sts:AssumeRole'`
	inOrg  = `,'Condition':{'StringEquals':{'aws:PrincipalOrgID':'o-1'}}`
	admin  = allow + `'Action':'*','Resource':'*'`
)

func when(operator, value string) string {
	return read + `,'Condition':{'` + operator + `':{'aws:k':` + value + `}}`
}

func on(resource string) string { return allow + get + `'Resource':` + resource }
func do(action string) string   { return allow + object + `,'Action':` + action }
func long(n int, fill string) string {
	return on(`'arn:aws:s3:::b/` + strings.Repeat(fill, n) + `'`)
}

// samples holds, for each rule, what must give that finding alone and what must give none at all.
var samples = map[string]struct{ match, pass []sample }{
	"policy.json": {
		[]sample{in(Managed, read+","), {Managed, `{'a':1} x`}, {Managed, `{'a':01}`}},
		[]sample{in(Managed, read+",§"), {Managed, `{§:`}, {SQS, ""}, {Managed, strings.Repeat("[", 1e5)}},
	},
	"policy.element": {
		[]sample{in(Managed, allow+`'Actions':'s3:*',`+object), in(Managed, `'effect':'Allow',`+get+object), in(Unattached, read+`,'Note':'x'`)},
		[]sample{in(Managed, allow+`'§':'s3:*',`+object)},
	},
	"policy.shape": {
		[]sample{{Managed, `[]`}, {InlineRole, `{'Statement':[[]]}`}, in(Managed, do(`[['s3:*']]`)), in(Managed, read+`,'Condition':[{}]`), in(Managed, when("Bool", `{}`))},
		[]sample{{InlineRole, `{'Statement':{` + read + `}}`}, in(Managed, when("Bool", `[true,1]`)), in(Managed, do(`[§]`))},
	},
	"policy.missing-element": {
		[]sample{{InlineRole, `{'Statement':[]}`}, in(Managed, get+object), in(Managed, do(`[]`)), in(Managed, assume), in(Bucket, assume+who), in(KMS, assume+who)},
		[]sample{{Secret, `{}`}, {InlineRole, `{'Statement':[§]}`}, in(ECR, assume+who), in(Managed, assume+"§"), in(Unattached, assume)},
	},
	"policy.doubled-element": {
		[]sample{in(Managed, read+`,'NotAction':'s3:*'`)},
		[]sample{in(Managed, read+`,'NotAction':§`), in(Managed, read+`,'NotAction':[§]`)},
	},
	"policy.duplicate-key": {
		[]sample{in(Managed, get+read), in(Managed, read+`,'Condition':{'Bool':{'a:b':true},'Bool':{'a:c':true}}`)},
		[]sample{in(Managed, read+`,'Condition':{'Bool':{'§':true,'§':true}}`)},
	},
	"policy.version": {
		[]sample{{Managed, `{'Version':'2024-01-01','Statement':§}`}, {Managed, `{'Statement':§}`}, {Managed, `{'Version':'2008-10-17','Statement':§}`}},
		[]sample{{SNS, `{'Version':'2008-10-17','Statement':§}`}, {InlineRole, `{'Statement':§}`}, {Managed, `{'Version':'§','Statement':§}`}},
	},
	"policy.effect": {
		[]sample{in(Managed, `'Effect':'allow',`+get+object), in(Managed, `'Effect':'Permit',`+get+object)},
		[]sample{in(Managed, `'Effect':'§',`+get+object)},
	},
	"policy.operator": {
		[]sample{in(Bucket, when("bool", `false`)+who), in(Managed, when("NullIfExists", `true`)), in(Unattached, when("StringEqual", `'a'`))},
		[]sample{in(Managed, when("ForAnyValue:StringLikeIfExists", `'a'`)), in(Managed, when("String§", `'a'`))},
	},
	"policy.action": {
		[]sample{in(Managed, do(`'GetObject'`)), in(Managed, do(`'s3::Get§'`)), in(Managed, do(`' s3:Get*'`))},
		[]sample{in(Managed, do(`['S3:getobject','§','execute-api:*','s3§']`))},
	},
	"policy.arn": {
		[]sample{in(Managed, on(`'b/§'`)), in(Managed, on(`'arn:s3:::b'`)), in(Managed, on(`'arn:aws:iam:us-east-1:§:role/r'`)), in(Bucket, on(`'*'`)+who)},
		[]sample{in(Managed, on(`['§/*','§*','arn:§:iam::§:root','arn:aws:sqs','arn:aws:s3:us-east-1:1:accesspoint/a','arn:aws:iam:*:*:role/r']`)), in(Resource, on(`'execute-api:/*'`)+who)},
	},
	"policy.principal-in-identity": {
		[]sample{in(Managed, read+who), in(SCP, read+anyone), in(Boundary, read+`,'Principal':{'AWS':§}`)},
		[]sample{in(Unattached, read+who), in(Managed, read+`,'Principal':§`), in(Managed, read+`,'Principal':{§}`)},
	},
	"policy.principal-missing": {
		[]sample{in(Bucket, read), in(Trust, assume)},
		[]sample{in(Unattached, read), in(Bucket, read+`,'Principal':§`), in(Bucket, read+" §")},
	},
	"policy.principal-type": {
		[]sample{in(Trust, assume+`,'Principal':{'service':'ec2.amazonaws.com'}`), in(SQS, read+`,'Principal':{'Role':'r'}`)},
		[]sample{in(Trust, assume+`,'Principal':{'Federated':'§','§':'x'}`)},
	},
	"policy.principal": {
		[]sample{in(Trust, assume+anyone), in(Bucket, read+`,'Principal':{'AWS':'arn:aws:iam::§:role/*'}`), in(SQS, read+`,'Principal':'111122223333'`), in(Trust, assume+`,'NotPrincipal':{'AWS':'§'}`)},
		[]sample{in(Trust, assume+`,'Principal':{'AWS':'*'}`+inOrg), in(SQS, read+`,'Principal':'§'`)},
	},
	"policy.resource-in-trust": {[]sample{in(Trust, assume+who+`,'Resource':'*'`)}, []sample{in(Trust, assume+who+`,'Resource':§`)}},
	"policy.sid": {
		[]sample{in(Managed, read+`,'Sid':'read-§'`)},
		[]sample{in(KMS, read+who+`,'Sid':'Let them read'`), in(Managed, read+`,'Sid':'Read§'`)},
	},
	"policy.duplicate-sid": {
		[]sample{in(Managed, read+`,'Sid':'A'`, read+`,'Sid':'A'`), in(SNS, read+who, read+who)},
		[]sample{in(Managed, read+`,'Sid':''`, read+`,'Sid':''`), in(Managed, read+`,'Sid':'A§'`, read+`,'Sid':'A§'`)},
	},
	"policy.character": {[]sample{in(Managed, when("StringLike", `'“a”'`))}, []sample{in(Managed, when("StringLike", `'é§¤'`))}},
	"policy.bucket-resource": {
		[]sample{in(Bucket, do(`'s3:ListBucket'`)+who), in(Bucket, on(`'arn:§:s3:::b'`)+who), in(Bucket, on(`'arn:aws:s3:::¤'`)+who)},
		[]sample{in(Managed, do(`'s3:ListBucket'`)), in(Bucket, do(`['s3:List*','s3:*']`)+who), in(Bucket, on(`'arn:aws:s3:::§'`)+who), in(Bucket, on(`['arn:aws:s3:::b',§]`)+who), in(Bucket, on(`'arn:aws:s3:::b*'`)+who)},
	},
	"policy.size": {
		[]sample{in(Managed, long(6144, "a")), in(InlineUser, long(2048, "a")), in(Bucket, long(20480, " ")+who)},
		[]sample{in(Managed, long(6144, "§")), in(Managed, long(6144, " ")), in(InlineRole, long(6144, "a"))},
	},
	"policy.quota": {
		[]sample{in(Trust, assume+who+`,'Sid':'`+strings.Repeat("a", 2048)+`'`), in(SQS, do(`['q:a','q:b','q:c','q:d','q:e','q:f','q:g','q:h']`)+who)},
		[]sample{in(SQS, do(`['q:a','q:b','q:c','q:d','q:e','q:f','q:g',§]`)+who)},
	},
	"policy.id-in-identity": {[]sample{{InlineRole, `{'Id':'a','Statement':§}`}}, []sample{{KMS, `{'Id':'a','Statement':§}`}}},
	"policy.public": {
		[]sample{
			in(Bucket, read+anyone), in(Trust, assume+`,'Principal':{'AWS':['*']}`), in(SQS, read+anyone+`,'Condition':{}`),
			in(Bucket, read+anyone+`,'Condition':{'StringLike':{'aws:Referer':§}}`),
			in(Bucket, read+anyone+`,'Condition':{'IpAddress':{'aws:SourceIp':['§','0.0.0.0/0']}}`),
		},
		[]sample{
			in(Endpoint, admin+anyone), in(SNS, read+anyone+inOrg), in(SQS, read+anyone+`,'Condition':§`), in(SQS, read+anyone+"§"),
			in(Bucket, `'Effect':'Deny',`+get+object+anyone),
			in(Bucket, read+anyone+`,'Condition':{'StringLike':{'aws:Referer':'a','aws:SourceVpc':'§*'}}`),
			in(Bucket, read+anyone+`,'Condition':{'StringLike':{'aws:Referer':'a'§}}`),
			in(Bucket, read+anyone+`,'Condition':{'StringLike':{'aws:Referer':'a'}§}`),
		},
	},
	"policy.admin": {
		[]sample{in(InlineRole, admin), in(InlineRole, allow+`'Action':'*','Resource':'arn:aws:*:*:*:*'`)},
		[]sample{in(SCP, admin), in(Boundary, admin), in(KMS, admin+who), in(Managed, admin+inOrg), in(Unattached, admin)},
	},
	"policy.allow-not-principal": {
		[]sample{in(Bucket, read+`,'NotPrincipal':{'AWS':'§'}`)},
		[]sample{in(Bucket, `'Effect':'Deny',`+get+object+`,'NotPrincipal':{'AWS':'§'}`)},
	},
	"policy.pass-role": {
		[]sample{in(Managed, allow+`'Action':'iam:passrole','Resource':'*'`), in(Managed, allow+`'Action':'iam:*','Resource':'arn:aws:iam::§:role/*'`)},
		[]sample{in(Managed, allow+`'Action':'iam:PassRole','Resource':'arn:aws:iam::§:role/§*'`), in(Managed, allow+`'Action':'iam:PassRole','Resource':'*'`+inOrg)},
	},
	"policy.literal-wildcard": {
		[]sample{in(Managed, when("StringEquals", `['repo:§:*']`))},
		[]sample{in(Managed, when("ArnEquals", `'arn:*'`)), in(Managed, when("StringEquals", `'${*}'`))},
	},
	"policy.variable-version": {
		[]sample{{InlineRole, `{'Statement':{` + on(`'arn:aws:s3:::b/${aws:username}'`) + `}}`}},
		[]sample{in(Managed, on(`'arn:aws:s3:::b/${aws:username}'`)), {Managed, `{§'Statement':{` + on(`'arn:aws:s3:::b/${aws:username}'`) + `}}`}},
	},
}
