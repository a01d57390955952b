package main

import (
	"testing"

	"pulint/gosdk/compare"
)

func TestProgram(t *testing.T) { compare.Program(t, run) }
