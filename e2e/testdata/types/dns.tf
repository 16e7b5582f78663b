resource "aws_route53_zone" "main" {
  name = "shop.example"
}

resource "aws_route53_record" "plain" {
  for_each = {
    apex     = "shop.example"
    short    = "www"
    upper    = "API.Shop.Example"
    wildcard = "*.preview.shop.example"
  }
  zone_id = aws_route53_zone.main.zone_id
  name    = each.value
  type    = "A"
  ttl     = 300
  records = ["192.0.2.1"]
}

resource "aws_route53_record" "weighted" {
  for_each       = { blue = 90, green = 10 }
  zone_id        = aws_route53_zone.main.zone_id
  name           = "app.shop.example"
  type           = "CNAME"
  ttl            = 60
  records        = ["${each.key}.shop.example"]
  set_identifier = each.key

  weighted_routing_policy {
    weight = each.value
  }
}
