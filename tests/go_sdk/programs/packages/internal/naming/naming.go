package naming

import (
	"fmt"
)

type Tier int

const (
	Hot Tier = iota + 1
	Warm
	Cold
)

const Zone = region + "c"

const region = "us-east-1"

var Sizes = map[Tier]int{Hot: 16, Warm: 128}

var Tags = map[string]string{"owner": owner}

var owner = "storage"

func init() { Sizes[Cold] = 500 }

func Of(tier Tier) string {
	switch tier {
	case Hot, Warm:
		return fmt.Sprintf("%s-ssd-%d", owner, tier)
	default:
		return owner + "-hdd"
	}
}
