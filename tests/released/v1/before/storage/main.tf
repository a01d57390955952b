resource "aws_s3_bucket" "logs" {
  bucket = "logs-v1"
}

resource "aws_s3_bucket" "state" {
  bucket = "state-v1"

  lifecycle {
    prevent_destroy = true
  }
}

resource "aws_sqs_queue" "events" {
  name = "events"
}
