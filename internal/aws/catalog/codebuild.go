package catalog

import "github.com/aws/aws-sdk-go-v2/service/codebuild"

func (s *regionScan) codeBuild() *codebuild.Client { return client(s, codebuild.NewFromConfig) }

var codeBuildTypes = service{codeBuildProject}

// Only names are read, since BatchGetProjects would return each project's environment.
var codeBuildProject = define(spec{Name: "aws_codebuild_project", Key: "{name}", ID: "{arn,id}", Stack: "AWS::CodeBuild::Project"},
	walk("codebuild:ListProjects", func(s *regionScan) ([]resource, error) {
		names, err := pages(s, codebuild.NewListProjectsPaginator(s.codeBuild(), nil),
			func(o *codebuild.ListProjectsOutput) []string { return o.Projects })
		return wrap(names, func(name string) resource {
			own := regionalARN(s, "codebuild", "project/"+name)
			return resource{Key: name, Name: name, ID: own, ARN: own}
		}), err
	}), self)
