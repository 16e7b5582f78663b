package catalog

import (
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/lambda/types"
)

func (s *scope) lambda() *lambda.Client { return client(s, lambda.NewFromConfig) }

var lambdaTypes = service{lambdaFunction}

// function leaves behind the environment that ListFunctions cannot be asked to omit.
type function struct{ name, arn string }

var lambdaFunction = define(spec{Name: "aws_lambda_function", Key: "{function_name|tail}", Stack: "AWS::Lambda::Function"},
	walk("lambda:ListFunctions", func(s *scope) ([]function, error) {
		return pages(s, lambda.NewListFunctionsPaginator(s.lambda(), nil), func(o *lambda.ListFunctionsOutput) []function {
			return wrap(o.Functions, func(f types.FunctionConfiguration) function { return function{str(f.FunctionName), str(f.FunctionArn)} })
		})
	}),
	func(f function) resource { return resource{Key: f.name, Name: f.name, ARN: f.arn} })
