resource "aws_s3_bucket" "logs" {
  bucket = "logs-v2"
}

resource "aws_s3_bucket" "state" {
  bucket = "state-v2"

  lifecycle {
    prevent_destroy = true
  }
}

resource "aws_sqs_queue" "signals" {
  name = "events"
}
