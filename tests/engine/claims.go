package main

import "encoding/json"

// claims are the statements of docs/engine.md, one case each.
func claims() []testCase {
	const (
		disks = `"old": {"disks": [{"name": "a", "size": "1"}, {"name": "b", "size": "2"}]}`
		grows = `"edit": {"disks": [{"name": "a", "size": "9"}, {"name": "b", "size": "2"}, {"name": "c", "size": "3"}]}`
		label = `"old": {"label": "a"}, "edit": {"label": "b"}`
		vpc   = `"type": "aws-native:ec2:Vpc", "old": {"cidrBlock": "a"}, "edit": {"cidrBlock": "b"}`
	)
	var cases []testCase
	for _, fields := range []string{
		`"claim": "ignore", "ignore": ["label"], ` + label,
		`"claim": "ignore of an unset input", "ignore": ["label"], "old": {}, "edit": {"label": "b"}`,
		`"claim": "ignore of an output", "ignore": ["arn"], ` + label,
		`"claim": "misspelt ignore", "ignore": ["Label"], ` + label,
		`"claim": "malformed ignore", "ignore": ["label."], ` + label,
		`"claim": "malformed replace", "replace": ["label."], ` + label,
		`"claim": "name on a list", "ignore": ["disks.size"], ` + disks + `, ` + grows,
		`"claim": "append under a wildcard", "ignore": ["disks[*].size"], ` + disks + `, ` + grows,
		`"claim": "removal under a wildcard", "ignore": ["disks[*].size"], ` + disks + `, "edit": {"disks": [{"name": "b", "size": "2"}]}`,
		`"claim": "reorder under a wildcard", "ignore": ["disks[*].size"], ` + disks + `, "edit": {"disks": [{"name": "b", "size": "2"}, {"name": "a", "size": "1"}]}`,
		`"claim": "index past the end", "ignore": ["disks[2].size"], ` + disks + `, "edit": {}`,
		`"claim": "parent removed", "ignore": ["boot.size"], "old": {"boot": {"size": "1"}}, "edit": {"boot": null}`,
		`"claim": "replace", "replace": ["label"], ` + label,
		`"claim": "wildcard replace, list added", "replace": ["disks[*]"], "old": {}, ` + grows,
		`"claim": "ignore and replace", "ignore": ["label"], "replace": ["label"], ` + label,
		`"claim": "ignored edit in a replacement", "ignore": ["boot.size"], "replace": ["label"], "old": {"label": "a", "boot": {"size": "1"}}, "edit": {"label": "b", "boot": {"size": "2"}}`,
		`"claim": "protected replace", "replace": ["label"], "protect": true, ` + label,
		`"claim": "component keeps", "component": "keeps", "ignore": ["label"], ` + label,
		`"claim": "component forwards", "component": "forwards", "ignore": ["label"], ` + label,
		`"claim": "rename", "rename": "bare", "old": {"label": "a"}, "edit": {}`,
		`"claim": "rename with an alias", "rename": "alias", "old": {"label": "a"}, "edit": {}`,
		`"claim": "create-only edit", ` + vpc,
		`"claim": "create-only list added", "type": "aws-native:ec2:DhcpOptions", "old": {}, "edit": {"ntpServers": ["a"]}`,
	} {
		c := testCase{Type: machine.token}
		check(json.Unmarshal([]byte("{"+fields+"}"), &c))
		cases = append(cases, c)
	}
	return cases
}
