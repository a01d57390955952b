// What the engine does to each resource of an edit.

package main

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	pkgresource "github.com/pulumi/pulumi/pkg/v3/resource"
	"github.com/pulumi/pulumi/pkg/v3/resource/deploy"
	"github.com/pulumi/pulumi/sdk/v3/go/common/providers"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

type cause string

const (
	protected cause = "protected"
	guarded   cause = "guarded"
	taken     cause = "taken"
	imported  cause = "imported"
	// Two resources claim one URN. Without the alias it would be another edit, so this cannot be lifted.
	claimed cause = "claimed"
	// The engine deletes what `replaceWith` or `deletedWith` ties to a resource without loading its provider first.
	// That is a fault of its own, and no action.
	unloaded cause = "unloaded"
)

type failure struct {
	urn   resource.URN
	cause cause
}

var protectedURN = regexp.MustCompile(`resource "(urn:[^"]+)"`)

// firstFailure reads the engine's errors. One of any other kind leaves the case without an outcome.
func (a *attempt) firstFailure(err error) failure {
	for _, each := range a.errors {
		switch says := func(text string) bool { return strings.Contains(each.Message, text) }; {
		case says(errTaken.Error()):
			return failure{each.URN, taken}
		case says(errGuarded.Error()):
			return failure{each.URN, guarded}
		case says("marked for protection"), says("is protected"):
			return failure{resource.URN(protectedURN.FindStringSubmatch(each.Message)[1]), protected}
		case says("unknown provider"):
			return failure{each.URN, unloaded}
		case says("previously-imported"):
			return failure{a.checked, imported}
		case says("Duplicate resource") && says("alias"):
			return failure{each.URN, claimed}
		}
	}
	panic(fmt.Sprint("a failure of an unknown kind: ", a.errors, err))
}

// without copies a state, and takes away the protection of one resource.
func without(state *deploy.Snapshot, protection resource.URN) *deploy.Snapshot {
	copied := *state
	copied.Resources = nil
	for _, stored := range state.Resources {
		stored = stored.Copy()
		stored.Protect = stored.Protect && stored.URN != protection
		copied.Resources = append(copied.Resources, stored)
	}
	return &copied
}

// outcome deploys the first version, and the second over it. The engine stops at a failure, so the second is deployed
// again from the same state with that one failure lifted, until it gets through.
func outcome(e edit) string {
	first := &attempt{cloud: newCloud()}
	if err := first.deploy(e.Before, nil); err != nil {
		panic(fmt.Sprint("the first version cannot be deployed: ", first.errors, err))
	}
	state, err := first.Snap(nil)
	check(err)
	lifted := map[failure]bool{}
	again := func(state *deploy.Snapshot) ([]deploy.Step, failure) {
		second := &attempt{cloud: first.cloud.clone(), lifted: lifted}
		if err := second.deploy(e.After, without(state, "")); err != nil {
			return second.steps, second.firstFailure(err)
		}
		return second.steps, failure{}
	}
	for {
		steps, failed := again(state)
		if failed == (failure{}) {
			return inWords(steps, lifted, false)
		}
		if lifted[failed] {
			panic(fmt.Sprint("a failure cannot be lifted: ", failed))
		}
		if failed.cause == unloaded {
			return inWords(steps, lifted, true) + " stopped"
		}
		lifted[failed] = true
		if failed.cause == claimed {
			return inWords(steps, lifted, true) + " stopped"
		}
		if failed.cause != protected {
			continue
		}
		if slices.ContainsFunc(state.Resources, func(stored *pkgresource.State) bool { return stored.URN == failed.urn }) {
			state = without(state, failed.urn)
			continue
		}
		// The error names the new URN, so the old one of an aliased resource is found by trial.
		for _, stored := range state.Resources {
			if stored.Protect && stored.Type == failed.urn.Type() {
				if _, next := again(without(state, stored.URN)); next != failed {
					state = without(state, stored.URN)
					break
				}
			}
		}
	}
}

// actions gives each resource's action under its newest URN, and that URN for those that had another.
func actions(steps []deploy.Step, isStopped bool) (map[resource.URN]string, map[resource.URN]resource.URN) {
	all, renamed := map[resource.URN]string{}, map[resource.URN]resource.URN{}
	// By the entry of the old state, since an aliased resource has two URNs.
	deleted, replaced := map[any]int{}, map[any]bool{}
	for index, step := range steps {
		if isDeletion(step) {
			deleted[step.Old()] = index
		}
	}
	for index, step := range steps {
		urn, old := step.URN(), step.Old()
		if old != nil && step.New() != nil && old.URN != urn {
			renamed[old.URN] = urn
		}
		switch step.Op() {
		case deploy.OpSame:
			all[urn] = "same"
			if old.URN != urn {
				all[urn] = "move"
			}
		case deploy.OpCreate, deploy.OpImport:
			all[urn] = string(step.Op())
		case deploy.OpUpdate:
			// An import goes on to update what differs.
			if all[urn] == "" {
				all[urn] = "update"
			}
		case deploy.OpReplace:
			replaced[old] = true
			// Without a deletion, the engine stopped before it was through with the resource.
			if at, isDeleted := deleted[old]; isDeleted && at < index {
				all[urn] = "delete-first"
			} else if isDeleted {
				all[urn] = "create-first"
			}
		}
	}
	for _, step := range steps {
		if isDeletion(step) && !isStopped && !replaced[step.Old()] {
			all[step.URN()] = "delete"
			if step.Old().RetainOnDelete {
				all[step.URN()] = "forget"
			}
		}
	}
	return all, renamed
}

// inWords gives `Type$Type::name=action` for each resource that a program declares.
func inWords(steps []deploy.Step, failures map[failure]bool, isStopped bool) string {
	all, renamed := actions(steps, isStopped)
	causes := map[resource.URN][]string{}
	for each := range failures {
		urn := each.urn
		if newer, ok := renamed[urn]; ok && each.cause != claimed {
			urn = newer
		}
		causes[urn] = append(causes[urn], string(each.cause))
	}
	for urn, each := range causes {
		all[urn] = "fail:" + strings.Join(slices.Compact(slices.Sorted(slices.Values(each))), ",")
	}
	var words []string
	for _, urn := range slices.Sorted(maps.Keys(all)) {
		if urn.Type() == resource.RootStackType || providers.IsDefaultProvider(urn) {
			continue
		}
		types := strings.Split(string(urn.QualifiedType()), "$")
		for index, token := range types {
			types[index] = token[strings.LastIndex(token, ":")+1:]
		}
		words = append(words, strings.Join(types, "$")+"::"+urn.Name()+"="+all[urn])
	}
	return strings.Join(words, " ")
}
