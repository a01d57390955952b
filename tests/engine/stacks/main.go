// Command stacks reads one edit from each line of its input, deploys it, and prints what happened to each resource.
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func main() {
	check(os.Setenv("PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION", "true"))
	debug.SetGCPercent(800)
	results := make(chan chan string, 2*runtime.NumCPU())
	go func() {
		defer close(results)
		lines := bufio.NewScanner(os.Stdin)
		for number := 0; lines.Scan(); number++ {
			var e edit
			check(json.Unmarshal(lines.Bytes(), &e))
			result := make(chan string, 1)
			results <- result
			go func() {
				defer func() {
					if cause := recover(); cause != nil {
						result <- fmt.Sprintf("broken %q", fmt.Sprint(cause))
					}
				}()
				result <- outcome(e)
			}()
		}
		check(lines.Err())
	}()
	for result := range results {
		fmt.Println(<-result)
	}
}
