// One version of a stack, as program.rs sends it.

package main

type object = map[string]any

type edit struct{ Before, After program }

type program struct {
	Stack, Environment, Project object
	Transforms                  []transform
	Groups                      []group
	// Where its text is, if that is to be run.
	Folder string
}

type group struct {
	Repeat    repeat
	Component *declaration
	Resources []declaration
}

// At most one field is set.
type repeat struct {
	Count, Keys, If *expression
	Entries         map[string]string
}

type declaration struct {
	ID      int
	Token   string
	Name    []expression
	Inputs  map[string]expression
	Options options
}

type options struct {
	Parent, Provider, DeletedWith, ReplaceWith, DependsOn *int
	Protect, RetainOnDelete, DeleteBeforeReplace          *bool
	IgnoreChanges, ReplaceOnChanges                       []string
	ReplacementTrigger, Import                            *expression
	Aliases                                               []alias
	Transforms                                            []transform
}

type alias struct {
	URN, Name   []expression
	Type, Stack string
	Parent      *int
	NoParent    bool
}

type transform struct {
	// IsLegacy marks one of `transformations`, which the SDK runs. The engine runs the others.
	IsLegacy bool
	Only     string
	Effect   struct {
		Input *struct {
			Name  string
			Value any
		}
		Flag *struct {
			Name  string
			Value bool
		}
		Ignore string
	}
}

// One field is set.
type expression struct {
	Literal any
	Setting string
	Local   string
	Output  *struct {
		Of   int
		Name string
	}
	Text    *struct{ Parts []expression }
	Applied *struct {
		To       expression
		Function string
	}
	Map map[string]expression
}
