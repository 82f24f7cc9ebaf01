package proc

import "context"

// Tracer is told of each process just before it starts. env is what the command line may quote secrets from.
type Tracer func(dir string, argv, env []string)

type tracerKey struct{}

// WithTracer has the processes that are run with the returned context reported to tracer.
func WithTracer(ctx context.Context, tracer Tracer) context.Context {
	return context.WithValue(ctx, tracerKey{}, tracer)
}

func trace(ctx context.Context, spec Spec, env []string) {
	tracer, traced := ctx.Value(tracerKey{}).(Tracer)
	if !traced {
		return
	}
	argv := spec.Argv
	if spec.ShownAs != nil {
		argv = spec.ShownAs
	}
	tracer(spec.Dir, argv, env)
}
