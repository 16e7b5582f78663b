apply:
  image: hashicorp/terraform
  when: manual
  variables:
    AWS_ACCESS_KEY_ID: $DEPLOY_KEY_ID
    AWS_SECRET_ACCESS_KEY: $DEPLOY_SECRET
  script:
    - terraform -chdir=shop init
    - terraform -chdir=shop apply -auto-approve
