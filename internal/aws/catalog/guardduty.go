package catalog

import (
	"github.com/aws/aws-sdk-go-v2/service/guardduty"
)

func (s *regionScan) guardDuty() *guardduty.Client { return client(s, guardduty.NewFromConfig) }

var guardDutyTypes = service{guardDutyDetector}

type detector struct{ id, administrator string }

var guardDutyDetector = define(spec{Name: "aws_guardduty_detector", Unique: true, Stack: "AWS::GuardDuty::Detector"},
	detail(walk("guardduty:ListDetectors", func(s *regionScan) ([]string, error) {
		return pages(s, guardduty.NewListDetectorsPaginator(s.guardDuty(), &guardduty.ListDetectorsInput{MaxResults: limit(50)}),
			func(o *guardduty.ListDetectorsOutput) []string { return o.DetectorIds })
	}), "guardduty:GetAdministratorAccount", self, func(s *regionScan, id string) ([]detector, error) {
		o, err := s.guardDuty().GetAdministratorAccount(s, &guardduty.GetAdministratorAccountInput{DetectorId: &id})
		administrator := str(orZero(orZero(o).Administrator).AccountId)
		return []detector{{id, when(administrator != s.session.Account, administrator)}}, unless(err, "BadRequestException")
	}),
	func(d detector) resource {
		return resource{Key: d.id, Name: "detector", Owner: when(d.administrator != "", "administered by account "+d.administrator)}
	})
