package advice

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/drift"
	"github.com/takeover/takeover/pkg/result"
)

// service is what is known of a type. Commands are the AWS CLI's, with attributes in braces.
type service struct {
	data     holding
	snapshot string
	// note stands before the snapshot command, or in its place.
	note string
	// check only reads.
	check string
}

// holding says when a type counts as stateful.
type holding int

const (
	never holding = iota
	always
	// whenDestroyed is for data that no change in place can harm.
	whenDestroyed
)

const (
	noSnapshot = "This service has no snapshots. "
	redisOnly  = "Take a snapshot first. Memcached has none, so its contents would be lost:"
)

func cluster(cli string) service {
	return service{data: always,
		snapshot: cli + " create-db-cluster-snapshot --db-cluster-identifier {cluster_identifier} --db-cluster-snapshot-identifier {cluster_identifier}-before-change",
		check:    cli + " describe-db-clusters --db-cluster-identifier {cluster_identifier}"}
}

func unsaved(note string) service { return service{data: always, note: noSnapshot + note} }

var (
	search = service{data: always, check: "opensearch describe-domain --domain-name {domain_name}",
		note: "The AWS CLI cannot snapshot a domain, and its automatic snapshots go with it. Register an S3 repository and take a manual snapshot through the domain's `_snapshot` API."}
	fsx = service{data: always, snapshot: "fsx create-backup --file-system-id {id}", check: "fsx describe-file-systems --file-system-ids {id}"}
)

var services = map[string]service{
	"aws_db_instance": {data: always, check: "rds describe-db-instances --db-instance-identifier {identifier}",
		snapshot: "rds create-db-snapshot --db-instance-identifier {identifier} --db-snapshot-identifier {identifier}-before-change"},
	"aws_rds_cluster": cluster("rds"), "aws_docdb_cluster": cluster("docdb"), "aws_neptune_cluster": cluster("neptune"),
	"aws_redshift_cluster": {data: always, check: "redshift describe-clusters --cluster-identifier {cluster_identifier}",
		snapshot: "redshift create-cluster-snapshot --cluster-identifier {cluster_identifier} --snapshot-identifier {cluster_identifier}-before-change"},
	"aws_redshiftserverless_namespace": {data: always,
		snapshot: "redshift-serverless create-snapshot --namespace-name {namespace_name} --snapshot-name {namespace_name}-before-change"},
	"aws_dynamodb_table": {data: always, check: "dynamodb describe-table --table-name {name}",
		snapshot: "dynamodb create-backup --table-name {name} --backup-name {name}-before-change"},
	"aws_ebs_volume": {data: always, snapshot: "ec2 create-snapshot --volume-id {id}", check: "ec2 describe-volume-status --volume-ids {id}"},
	"aws_instance": {data: whenDestroyed, note: "Snapshot its volumes first. Instance-store disks are not included:",
		snapshot: "ec2 create-snapshots --instance-specification InstanceId={id}", check: "ec2 describe-instance-status --include-all-instances --instance-ids {id}"},
	"aws_s3_bucket": {data: always, note: noSnapshot + "Copy the objects to another bucket first; this leaves out their old versions:",
		snapshot: "s3 sync s3://{bucket} s3://<backup-bucket>/{bucket}", check: "s3api head-bucket --bucket {bucket}"},
	"aws_efs_file_system": {data: always, note: "Back it up first, with a vault and a role of AWS Backup:", check: "efs describe-file-systems --file-system-id {id}",
		snapshot: "backup start-backup-job --resource-arn {arn} --backup-vault-name <vault> --iam-role-arn <role-arn>"},
	"aws_elasticache_cluster": {data: always, note: redisOnly, check: "elasticache describe-cache-clusters --cache-cluster-id {cluster_id}",
		snapshot: "elasticache create-snapshot --cache-cluster-id {cluster_id} --snapshot-name {cluster_id}-before-change"},
	"aws_elasticache_replication_group": {data: always, check: "elasticache describe-replication-groups --replication-group-id {id}",
		note:     "Take a snapshot first. With cluster mode off, name one member with `--cache-cluster-id` instead of the group:",
		snapshot: "elasticache create-snapshot --replication-group-id {id} --snapshot-name {id}-before-change"},
	"aws_elasticache_serverless_cache": {data: always,
		snapshot: "elasticache create-serverless-cache-snapshot --serverless-cache-name {name} --serverless-cache-snapshot-name {name}-before-change"},
	"aws_memorydb_cluster":  {data: always, snapshot: "memorydb create-snapshot --cluster-name {name} --snapshot-name {name}-before-change"},
	"aws_opensearch_domain": search, "aws_elasticsearch_domain": search,
	"aws_fsx_lustre_file_system": fsx, "aws_fsx_windows_file_system": fsx, "aws_fsx_openzfs_file_system": fsx,
	"aws_fsx_ontap_volume": {data: always, snapshot: "fsx create-backup --volume-id {id}"},
	"aws_kms_key": {data: always, check: "kms describe-key --key-id {id}",
		note: "A key cannot be backed up, and all that it encrypted is unreadable once its waiting period ends. Re-encrypt that data first."},
	"aws_route53_zone": {data: whenDestroyed, note: noSnapshot + "Save what this prints first. A new zone gets other name servers:",
		snapshot: "route53 list-resource-record-sets --hosted-zone-id {id}"},
	"aws_cloudwatch_log_group": {data: whenDestroyed, note: noSnapshot + "Export the logs that you must keep to S3 first."},
	"aws_sqs_queue": {data: whenDestroyed, note: noSnapshot + "Let its consumers empty it first.",
		check: "sqs get-queue-attributes --queue-url {id} --attribute-names All"},
	"aws_ecr_repository":                  {data: whenDestroyed, note: noSnapshot + "Push its images to another repository first."},
	"aws_secretsmanager_secret":           unsaved("Copy the value to another secret first."),
	"aws_cognito_user_pool":               unsaved("Users can be listed, but their passwords cannot be exported."),
	"aws_kinesis_stream":                  unsaved("Let its consumers catch up first."),
	"aws_msk_cluster":                     unsaved("Mirror its topics to another cluster first."),
	"aws_mq_broker":                       unsaved("Let its consumers empty the queues first."),
	"aws_eks_cluster":                     {data: whenDestroyed, note: "Back up the cluster's objects and volumes first, with AWS Backup or Velero.", check: "eks describe-cluster --name {name}"},
	"aws_backup_vault":                    unsaved("Copy its recovery points to another vault first."),
	"aws_glacier_vault":                   unsaved("Retrieve its archives first."),
	"aws_codecommit_repository":           unsaved("Make a mirror with `git clone --mirror` first."),
	"aws_s3_directory_bucket":             unsaved("Copy the objects to another bucket first."),
	"aws_opensearchserverless_collection": unsaved("Copy its indexes elsewhere first."),
	"aws_timestreamwrite_table":           {data: always, note: "Back it up with AWS Backup first."},
	"aws_keyspaces_table":                 unsaved("Export its rows first."),
	"aws_db_snapshot":                     {data: whenDestroyed, note: "This is itself a backup. Copy it first if it may be needed."},
	"aws_db_cluster_snapshot":             {data: whenDestroyed, note: "This is itself a backup. Copy it first if it may be needed."},
	"aws_ebs_snapshot":                    {data: whenDestroyed, note: "This is itself a backup. Copy it first if it may be needed."},

	"aws_security_group":                {check: "ec2 describe-security-groups --group-ids {id}"},
	"aws_s3_bucket_public_access_block": {check: "s3api get-public-access-block --bucket {bucket}"},
	"aws_s3_bucket_policy":              {check: "s3api get-bucket-policy-status --bucket {bucket}"},
	"aws_s3_bucket_versioning":          {check: "s3api get-bucket-versioning --bucket {bucket}"},
	"aws_cloudtrail":                    {check: "cloudtrail get-trail-status --name {arn}"},
	"aws_autoscaling_group":             {check: "autoscaling describe-auto-scaling-groups --auto-scaling-group-names {name}"},
	"aws_ecs_service":                   {check: "ecs describe-services --cluster {cluster} --services {name}"},
	"aws_lambda_function":               {check: "lambda get-function --function-name {function_name} --query Configuration.State"},
	"aws_lb":                            {check: "elbv2 describe-load-balancers --load-balancer-arns {arn}"},
	"aws_lb_target_group":               {check: "elbv2 describe-target-health --target-group-arn {arn}"},
}

func holdsData(e *drift.Entry) bool {
	data := services[e.Type].data
	gone := e.Destroys() || e.Action == result.ActionCreate && e.Cause != result.CauseCode
	return data == always || data == whenDestroyed && gone
}

// snapshot is the step that saves a resource's data.
func (a *adviser) snapshot(e *drift.Entry) string {
	s := services[e.Type]
	if s.snapshot == "" {
		return s.note
	}
	return cmp.Or(s.note, "Take a snapshot first, and wait until it is complete:") + "\n" + a.aws(e, s.snapshot)
}

var placeholder = regexp.MustCompile(`\{\w+\}`)

// aws fills in a command. An attribute that is secret or absent is left for the user, in angle brackets.
func (a *adviser) aws(e *drift.Entry, template string) string {
	values := e.Values()
	command := strings.Fields(template)
	for i, word := range command {
		if !strings.Contains(word, "{") {
			continue
		}
		command[i] = placeholder.ReplaceAllStringFunc(word, func(match string) string {
			name := strings.Trim(match, "{}")
			if text := values.Get(name).Text(); text != "" && !anySecret(e) || text != "" && !secret(e, name) && name != "id" && name != "arn" {
				return text
			}
			return "<" + name + ">"
		})
	}
	credentials := a.Terraform.Credentials
	if a.Credentials != nil {
		credentials = a.Credentials(e.Account)
	}
	return credentials.AWS(e.Region, command...)
}

func secret(e *drift.Entry, name string) bool {
	return e.Planned != nil && (e.Planned.BeforeSensitive.Get(name).Bool() || e.Planned.AfterSensitive.Get(name).Bool()) ||
		e.Drifted != nil && e.Drifted.BeforeSensitive.Get(name).Bool()
}

// anySecret reports whether a name of the resource is secret, which its ID and ARN would repeat.
func anySecret(e *drift.Entry) bool {
	return secret(e, "id") || secret(e, "arn") || secret(e, "cluster") || slices.ContainsFunc(names, func(name string) bool { return secret(e, name) })
}

// teams are tried in order, each with the starts of its types' names.
var teams = []struct {
	name  string
	types []string
}{
	{"security", strings.Fields(`iam_ kms_ security_group default_security_group vpc_security_group secretsmanager_ acm waf shield_ guardduty_
		securityhub_ cloudtrail config_ cognito_ organizations_ ssoadmin_ s3_bucket_policy s3_bucket_acl s3_bucket_public s3_account_public lambda_permission`)},
	{"database", strings.Fields("db_ rds_ dynamodb_ elasticache_ memorydb_ redshift docdb_ neptune_ opensearch elasticsearch_ dms_ keyspaces_ timestream")},
	{"network", strings.Fields(`vpc default_vpc subnet default_subnet route default_route main_route internet_gateway egress_only nat_gateway eip network
		default_network ec2_transit vpn_ customer_gateway dx_ lb alb elb cloudfront_ globalaccelerator_ flow_log`)},
}

func (a *adviser) reviewer(e *drift.Entry) string {
	if a.Reviewer != nil {
		if team := a.Reviewer(e.Type); team != "" {
			return team
		}
	}
	if e.Batch == batchSecurity {
		return "security"
	}
	name := strings.TrimPrefix(e.Type, "aws_")
	for _, team := range teams {
		if slices.ContainsFunc(team.types, func(start string) bool { return strings.HasPrefix(name, start) }) {
			return team.name
		}
	}
	return "platform"
}
