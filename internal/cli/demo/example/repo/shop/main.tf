locals {
  # The default workspace is production.
  name = terraform.workspace == "default" ? "shop-prod" : "shop-${terraform.workspace}"
}

data "aws_subnet" "public" {
  tags = { Name = "public-a" }
}

resource "aws_security_group" "web" {
  name   = "${local.name}-web"
  vpc_id = data.aws_subnet.public.vpc_id

  ingress {
    protocol    = "tcp"
    from_port   = 443
    to_port     = 443
    cidr_blocks = ["0.0.0.0/0"]
  }

  egress {
    protocol    = "-1"
    from_port   = 0
    to_port     = 0
    cidr_blocks = ["0.0.0.0/0"]
  }
}

resource "aws_instance" "web" {
  ami                    = "ami-01334d3985e926787"
  instance_type          = "t3.small"
  subnet_id              = data.aws_subnet.public.id
  vpc_security_group_ids = [aws_security_group.web.id]
  tags                   = { Name = "${local.name}-web" }
}

resource "aws_security_group" "db" {
  name   = "${local.name}-db"
  vpc_id = data.aws_subnet.public.vpc_id

  ingress {
    protocol        = "tcp"
    from_port       = 5432
    to_port         = 5432
    security_groups = [aws_security_group.web.id]
  }
}

resource "random_password" "db" {
  length  = 40
  special = false
}

resource "aws_db_instance" "orders" {
  identifier             = local.name
  engine                 = "postgres"
  instance_class         = "db.t4g.small"
  allocated_storage      = 50
  username               = "shop"
  password               = random_password.db.result
  db_subnet_group_name   = "private"
  vpc_security_group_ids = [aws_security_group.db.id]
}

resource "aws_s3_bucket" "photos" {
  bucket = "marigold-${local.name}-photos"
}

resource "aws_sqs_queue" "receipts" {
  name = "${local.name}-receipts"
}

# Added after the last apply.
resource "aws_s3_bucket_policy" "photos" {
  bucket = aws_s3_bucket.photos.id
  policy = data.aws_iam_policy_document.photos.json
}

data "aws_iam_policy_document" "photos" {
  statement {
    effect    = "Deny"
    actions   = ["s3:*"]
    resources = [aws_s3_bucket.photos.arn, "${aws_s3_bucket.photos.arn}/*"]

    principals {
      type        = "*"
      identifiers = ["*"]
    }

    condition {
      test     = "bool"
      variable = "aws:SecureTransport"
      values   = ["false"]
    }
  }
}
