package transforms

import (
	"reflect"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/internal/gosdk/sdkinput"
)

// link is one of our in-process transformations. It notes each declaration for the engine's pass, and changes one only
// where that pass cannot serve.
type link struct {
	program *program
	decide  decider
	// preceded is set on the stack's link if the program had registered a transformation of its own.
	onStack, preceded bool
}

// decider is told of each declaration, and returns a change only if the turn is needed.
type decider func(*record, turn) *edit

// turn is a link's call for one resource.
type turn struct {
	*pulumi.ResourceTransformationArgs
	// needed is whether the change must be made now.
	needed bool
}

// edit has new properties, or a further option.
type edit struct {
	props  pulumi.Input
	option pulumi.ResourceOption
}

// declaration is a resource as the program declared it.
type declaration struct {
	props   pulumi.Input
	options *pulumi.ResourceOptions
	// latest are the properties as our last link left them, and edited is whether any link changed them.
	latest pulumi.Input
	edited bool
	// ours says, for each transformation of the resource and its ancestors but WithoutAutoTags, whether it is a link.
	ours     []bool
	linksRun int
	// exempt is set if it carries WithoutAutoTags.
	exempt bool
	// shared is set if it meets a transformation of the program's own.
	shared bool
	// underPlain is set under a plain AutoTags, which only the engine's pass can put in its place among the scopes.
	underPlain bool
	// added are the options that our links have added. The SDK keeps only those of the last result.
	added []pulumi.ResourceOption
}

func (p *program) option(decide decider, transform pulumi.ResourceTransform) pulumi.ResourceOption {
	return pulumi.Composite(
		pulumi.Transformations([]pulumi.ResourceTransformation{(&link{program: p, decide: decide}).run}),
		pulumi.Transforms([]pulumi.ResourceTransform{transform}),
	)
}

func (p *program) register(decide decider, transform pulumi.ResourceTransform) error {
	p.mutex.Lock()
	l := &link{program: p, decide: decide, onStack: true, preceded: stackTransformations(p.ctx) > p.stackLinks}
	p.stackLinks++
	p.mutex.Unlock()
	if err := p.ctx.RegisterStackTransformation(l.run); err != nil {
		return err
	}
	return p.ctx.RegisterResourceTransform(transform)
}

// is reports whether a function is the given method, on any receiver.
func is[F any](method F) func(F) bool {
	return func(function F) bool { return reflect.ValueOf(function).Pointer() == reflect.ValueOf(method).Pointer() }
}

// recordInProcess finds or starts the record of a declaration. It returns nil for a resource that is only looked up.
func (p *program) recordInProcess(args *pulumi.ResourceTransformationArgs) *record {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if rec := p.byResource[args.Resource]; rec != nil {
		return rec
	}
	options, err := pulumi.NewResourceOptions(args.Opts...)
	if err != nil || options.URN != "" {
		return nil
	}
	d := &declaration{props: args.Props, latest: args.Props, options: options}
	// The SDK ignores a parent that was never registered, but fails a transformation that hands it back.
	if options.Parent != nil && options.Parent.URN().OutputState == nil {
		options.Parent, d.added = nil, []pulumi.ResourceOption{pulumi.Parent(nil)}
	}
	for _, transformation := range options.Transformations {
		if is[pulumi.ResourceTransformation](exemption{}.inProcess)(transformation) {
			d.exempt = true
		} else {
			d.ours = append(d.ours, is[pulumi.ResourceTransformation]((&link{}).run)(transformation))
		}
	}
	d.underPlain = slices.ContainsFunc(options.Transforms, is[pulumi.ResourceTransform]((&scope{}).plain))
	rec := &record{program: p, parent: p.byResource[options.Parent], declared: d}
	if rec.parent != nil {
		d.ours, d.underPlain = append(d.ours, rec.parent.declared.ours...), d.underPlain || rec.parent.declared.underPlain
	}
	d.shared = slices.Contains(d.ours, false) || stackTransformations(p.ctx) > p.stackLinks
	p.noteProviders(options)
	p.byResource[args.Resource] = rec
	p.byName[name{args.Type, args.Name}] = append(p.byName[name{args.Type, args.Name}], rec)
	return rec
}

// isPreceded reports whether a transformation of the program's own has run before this link.
func (l *link) isPreceded(d *declaration) bool {
	links := 0
	for _, ours := range d.ours {
		if !ours {
			return true
		}
		if links++; links > d.linksRun && !l.onStack {
			return false
		}
	}
	return l.preceded
}

func (l *link) run(args *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult {
	rec := l.program.recordInProcess(args)
	if rec == nil {
		return nil
	}
	d, mocked := rec.declared, l.program.ctx.RunningWithMocks()
	// A result would undo the options that an earlier transformation chose, which may be Protect.
	preceded := l.isPreceded(d)
	d.latest = args.Props
	d.linksRun++
	needed := mocked || sdkDropsOptions && rec.mayLose() && !preceded && !d.underPlain
	change := l.decide(rec, turn{args, needed && !isLookup(args.Props)})
	if change == nil {
		return nil
	}
	d.latest, d.edited = change.props, true
	if change.option == nil && preceded && sdkinput.Overwrite(args.Props, change.props) {
		return nil
	}
	switch {
	case change.option == nil:
	case d.shared && len(args.Opts) > 0 && isArgsStruct(d.props):
		// A later transformation is given this same list, and a generated constructor makes one for each resource.
		args.Opts[0] = pulumi.Composite(args.Opts[0], change.option)
	default:
		d.added = append(d.added, change.option)
	}
	return &pulumi.ResourceTransformationResult{Props: change.props, Opts: slices.Concat(args.Opts, d.added)}
}

func isArgsStruct(props pulumi.Input) bool {
	return reflect.Indirect(reflect.ValueOf(props)).Kind() == reflect.Struct
}

// isLookup reports whether the properties are those of a generated Get function, such as a *ec2.VpcState.
func isLookup(props pulumi.Input) bool {
	return props != nil && strings.HasSuffix(reflect.TypeOf(props).String(), "State")
}
