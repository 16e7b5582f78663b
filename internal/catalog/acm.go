package catalog

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/aws/aws-sdk-go-v2/service/acm/types"
)

func (s *scope) acm() *acm.Client { return client(s, acm.NewFromConfig) }

var acmTypes = service{acmCertificate, touches("aws_acm_certificate_validation", "aws_acm_certificate", "{certificate_arn}")}

var acmCertificate = define(spec{Name: "aws_acm_certificate", Key: "{arn,id}", Unique: true, Stack: "AWS::CertificateManager::Certificate"},
	walk("acm:ListCertificates", func(s *scope) ([]types.CertificateSummary, error) {
		// Unless it is given the key types, ACM lists only the smaller RSA ones.
		in := &acm.ListCertificatesInput{MaxItems: limit(1000), Includes: &types.Filters{KeyTypes: types.KeyAlgorithm("").Values()}}
		return pages(s, acm.NewListCertificatesPaginator(s.acm(), in), func(o *acm.ListCertificatesOutput) []types.CertificateSummary { return o.CertificateSummaryList })
	}),
	func(c types.CertificateSummary) resource {
		return resource{Key: str(c.CertificateArn), ARN: str(c.CertificateArn), Name: str(c.DomainName),
			Owner: when(c.ManagedBy != "", "made by the "+strings.ToLower(string(c.ManagedBy))+" service")}
	})
