resource "aws_lambda_function" "worker" {
  function_name = "worker"
  role          = aws_iam_role.app.arn
  runtime       = "python3.12"
  handler       = "index.handler"
  filename      = "worker.zip" # The test writes it.
}

resource "aws_ecs_cluster" "main" {
  name = "main"
}

resource "aws_ecs_task_definition" "api" {
  family                = "api"
  network_mode          = "awsvpc"
  container_definitions = jsonencode([{ name = "api", image = "example/api:1", memory = 256 }])
}

resource "aws_ecs_service" "api" {
  name            = "api"
  cluster         = aws_ecs_cluster.main.id
  task_definition = aws_ecs_task_definition.api.arn

  # Without this, the emulator's reply crashes the provider.
  network_configuration {
    subnets         = aws_subnet.main[*].id
    security_groups = [aws_security_group.web.id]
  }
}

resource "aws_lb" "web" {
  name            = "web"
  subnets         = aws_subnet.main[*].id
  security_groups = [aws_security_group.web.id]
}

resource "aws_alb" "admin" {
  name            = "admin"
  subnets         = aws_subnet.main[*].id
  security_groups = [aws_security_group.web.id]
}
