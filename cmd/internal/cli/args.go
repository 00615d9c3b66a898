package cli

import "strconv"

// Args returns the flags that another command needs to drive in the same way.
func (f DriveFlags) Args() []string {
	var args []string
	if f.Controller != "default" {
		args = append(args, "--controller", f.Controller)
	}
	if f.Preset != nil {
		args = append(args, "--preset", *f.Preset)
	}
	if f.Config != "" {
		args = append(args, "--config", f.Config)
	}
	if f.Shield != nil {
		args = append(args, "--shield", *f.Shield)
	}
	if f.LeadModel != nil {
		args = append(args, "--lead-model", string(*f.LeadModel))
	}
	if f.Seed != 1 {
		args = append(args, "--seed", strconv.FormatUint(f.Seed, 10))
	}
	return args
}
