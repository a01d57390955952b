variable "phrase" {
  default   = "open-sesame"
  sensitive = true
}

resource "random_password" "admin" {
  length  = 12
  special = false
}

resource "random_pet" "host" {
  for_each = toset(["a.b", "c"])
  prefix   = "web"
  keepers  = { zone = each.key }
}

resource "random_id" "suffix" {
  count       = 2
  byte_length = 4
}

resource "null_resource" "login" {
  triggers = {
    url    = "db://admin:${random_password.admin.result}@host"
    packed = base64encode(random_password.admin.result)
    phrase = var.phrase
  }
}

resource "terraform_data" "settings" {
  input            = { sizes = [1, "x"], none = null, names = jsonencode(random_id.suffix[*].hex) }
  triggers_replace = upper(random_pet.host["c"].id)
}
