package catalog

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ssm"
	"github.com/aws/aws-sdk-go-v2/service/ssm/types"
)

func (s *scope) ssm() *ssm.Client { return client(s, ssm.NewFromConfig) }

var ssmTypes = service{parameter}

var parameter = define(spec{Name: "aws_ssm_parameter", Key: "{name}", Stack: "AWS::SSM::Parameter"},
	walk("ssm:DescribeParameters", func(s *scope) ([]types.ParameterMetadata, error) {
		return pages(s, ssm.NewDescribeParametersPaginator(s.ssm(), &ssm.DescribeParametersInput{MaxResults: limit(50)}),
			func(o *ssm.DescribeParametersOutput) []types.ParameterMetadata { return o.Parameters })
	}),
	func(p types.ParameterMetadata) resource {
		// At the top level, "name" and "/name" are one parameter.
		name := strings.TrimPrefix(str(p.Name), "/")
		return resource{Key: str(p.Name), Name: str(p.Name), ARN: str(p.ARN), Also: []string{name, "/" + name}}
	})
