package policy

// UseOf says how a resource's argument uses its text, if that is an IAM policy. The path of an
// argument in a block is dotted, as in inline_policy.policy.
//
// The content of an aws_organizations_policy is an SCP only if its type is absent or
// SERVICE_CONTROL_POLICY, which the caller must check.
func UseOf(resourceType, argumentPath string) (Use, bool) {
	use, ok := uses[argument{resourceType, argumentPath}]
	return use, ok
}

type argument struct{ resourceType, path string }

// uses leaves out lifecycle, redrive, filter, delivery, data protection, stack, Cedar and
// OpenSearch Serverless policies, which have grammars of their own.
var uses = map[argument]Use{
	{"aws_iam_policy", "policy"}: Managed,

	{"aws_iam_user_policy", "policy"}: InlineUser,

	{"aws_iam_group_policy", "policy"}: InlineGroup,

	{"aws_iam_role_policy", "policy"}:        InlineRole,
	{"aws_iam_role", "inline_policy.policy"}: InlineRole,

	{"aws_ssoadmin_permission_set_inline_policy", "inline_policy"}: Identity,
	{"aws_rolesanywhere_profile", "session_policy"}:                Identity,
	{"aws_transfer_access", "policy"}:                              Identity,
	{"aws_transfer_user", "policy"}:                                Identity,
	{"aws_iot_policy", "policy"}:                                   Identity,

	{"aws_iam_role", "assume_role_policy"}: Trust,

	{"aws_s3_bucket", "policy"}:        Bucket,
	{"aws_s3_bucket_policy", "policy"}: Bucket,

	{"aws_kms_external_key", "policy"}:         KMS,
	{"aws_kms_key", "policy"}:                  KMS,
	{"aws_kms_key_policy", "policy"}:           KMS,
	{"aws_kms_replica_external_key", "policy"}: KMS,
	{"aws_kms_replica_key", "policy"}:          KMS,

	{"aws_sqs_queue", "policy"}:        SQS,
	{"aws_sqs_queue_policy", "policy"}: SQS,

	{"aws_sns_topic", "policy"}:        SNS,
	{"aws_sns_topic_policy", "policy"}: SNS,

	{"aws_ecr_repository_policy", "policy"}:                       ECR,
	{"aws_ecr_repository_creation_template", "repository_policy"}: ECR,

	{"aws_secretsmanager_secret", "policy"}:        Secret,
	{"aws_secretsmanager_secret_policy", "policy"}: Secret,

	{"aws_vpc_endpoint", "policy"}:             Endpoint,
	{"aws_vpc_endpoint_policy", "policy"}:      Endpoint,
	{"aws_odb_network", "kms_policy_document"}: Endpoint,
	{"aws_odb_network", "s3_policy_document"}:  Endpoint,
	{"aws_odb_network", "sts_policy_document"}: Endpoint,

	{"aws_organizations_policy", "content"}: SCP,

	{"aws_acmpca_policy", "policy"}:                                                   Resource,
	{"aws_api_gateway_domain_name", "policy"}:                                         Resource,
	{"aws_api_gateway_rest_api", "policy"}:                                            Resource,
	{"aws_api_gateway_rest_api_policy", "policy"}:                                     Resource,
	{"aws_backup_vault_policy", "policy"}:                                             Resource,
	{"aws_cloudsearch_domain_service_access_policy", "access_policy"}:                 Resource,
	{"aws_cloudwatch_event_bus_policy", "policy"}:                                     Resource,
	{"aws_cloudwatch_log_delivery_destination_policy", "delivery_destination_policy"}: Resource,
	{"aws_cloudwatch_log_destination_policy", "access_policy"}:                        Resource,
	{"aws_cloudwatch_log_resource_policy", "policy_document"}:                         Resource,
	{"aws_codeartifact_domain_permissions_policy", "policy_document"}:                 Resource,
	{"aws_codeartifact_repository_permissions_policy", "policy_document"}:             Resource,
	{"aws_codebuild_resource_policy", "policy"}:                                       Resource,
	{"aws_dynamodb_resource_policy", "policy"}:                                        Resource,
	{"aws_ecr_registry_policy", "policy"}:                                             Resource,
	{"aws_ecrpublic_repository_policy", "policy"}:                                     Resource,
	{"aws_efs_file_system_policy", "policy"}:                                          Resource,
	{"aws_elasticsearch_domain", "access_policies"}:                                   Resource,
	{"aws_elasticsearch_domain_policy", "access_policies"}:                            Resource,
	{"aws_fsx_s3_access_point_attachment", "s3_access_point.policy"}:                  Resource,
	{"aws_glacier_vault", "access_policy"}:                                            Resource,
	{"aws_glacier_vault_lock", "policy"}:                                              Resource,
	{"aws_glue_resource_policy", "policy"}:                                            Resource,
	{"aws_kinesis_resource_policy", "policy"}:                                         Resource,
	{"aws_media_store_container_policy", "policy"}:                                    Resource,
	{"aws_msk_cluster_policy", "policy"}:                                              Resource,
	{"aws_networkfirewall_resource_policy", "policy"}:                                 Resource,
	{"aws_oam_sink_policy", "policy"}:                                                 Resource,
	{"aws_opensearch_domain", "access_policies"}:                                      Resource,
	{"aws_opensearch_domain_policy", "access_policies"}:                               Resource,
	{"aws_organizations_resource_policy", "content"}:                                  Resource,
	{"aws_prometheus_resource_policy", "policy_document"}:                             Resource,
	{"aws_redshift_resource_policy", "policy"}:                                        Resource,
	{"aws_redshiftserverless_resource_policy", "policy"}:                              Resource,
	{"aws_s3_access_point", "policy"}:                                                 Resource,
	{"aws_s3control_access_grants_instance_resource_policy", "policy"}:                Resource,
	{"aws_s3control_access_point_policy", "policy"}:                                   Resource,
	{"aws_s3control_bucket_policy", "policy"}:                                         Resource,
	{"aws_s3control_multi_region_access_point_policy", "details.policy"}:              Resource,
	{"aws_s3control_object_lambda_access_point_policy", "policy"}:                     Resource,
	{"aws_s3files_file_system_policy", "policy"}:                                      Resource,
	{"aws_s3tables_table_bucket_policy", "resource_policy"}:                           Resource,
	{"aws_s3tables_table_policy", "resource_policy"}:                                  Resource,
	{"aws_s3vectors_vector_bucket_policy", "policy"}:                                  Resource,
	{"aws_sagemaker_model_package_group_policy", "resource_policy"}:                   Resource,
	{"aws_schemas_registry_policy", "policy"}:                                         Resource,
	{"aws_ses_identity_policy", "policy"}:                                             Resource,
	{"aws_sesv2_email_identity_policy", "policy"}:                                     Resource,
	{"aws_vpclattice_auth_policy", "policy"}:                                          Resource,
	{"aws_vpclattice_resource_policy", "policy"}:                                      Resource,
	{"aws_xray_resource_policy", "policy_document"}:                                   Resource,
}
