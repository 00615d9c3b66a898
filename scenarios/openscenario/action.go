package openscenario

import "math"

// An effect starts an action. It returns the motion that carries it on, or nil if it is over at once.
type effect func() *motion

// globalAction reads a GlobalAction. It returns nil for one that cannot change the motion.
func (w *world) globalAction(holder element) effect {
	switch e := holder.choice(); e.name {
	case "EnvironmentAction":
		w.checkFriction(e.choice())
	case "InfrastructureAction", "SetMonitorAction": // a condition on a traffic signal is refused
	case "VariableAction":
		return assign(e.choice(), w.variable(e))
	case "ParameterAction":
		return assign(e.choice(), &e.find(e.parameterName("parameterRef")).value)
	case "EntityAction":
		return w.entityAction(e.choice(), w.reference(e))
	default:
		e.refuse()
	}
	return nil
}

// checkFriction refuses the one part of an environment that acts on a car.
func (w *world) checkFriction(environment element) {
	condition, ok := w.resolve(environment, "Environment").optional("RoadCondition")
	if ok && condition.number("frictionScaleFactor") != 1 {
		condition.fail("RoadCondition with a frictionScaleFactor other than 1 is not supported; set the car's grip in --config")
	}
}

// assign reads the change to a variable or parameter.
func assign(e element, cell *value) effect {
	if e.name == "SetAction" {
		to := e.value("value")
		return func() *motion { *cell = to; return nil }
	}
	rule := e.child("Rule").only("AddValue", "MultiplyByValue").choice()
	operate, operand := binary["+"], rule.number("value")
	if rule.name == "MultiplyByValue" {
		operate = binary["*"]
	}
	return func() *motion { *cell = numberValue(operate(cell.number, operand)); return nil }
}

func (w *world) entityAction(e element, o *object) effect {
	switch {
	case e.name == "AddEntityAction":
		return w.teleport(e, o)
	case e.name == "DeleteEntityAction" && o != w.ego:
		return func() *motion { o.present = false; return nil }
	}
	e.fail("%s of %s is not supported", e.name, o.name)
	return nil
}

// privateAction reads a PrivateAction for one actor. It returns nil for one that cannot change the motion.
func (w *world) privateAction(holder element, o *object) effect {
	e := holder.choice()
	if e.name == "LongitudinalAction" || e.name == "LateralAction" {
		e = e.choice()
	}
	switch e.name {
	case "TeleportAction":
		return w.teleport(e, o)
	case "SpeedAction":
		return w.speedAction(e, o)
	case "LongitudinalDistanceAction":
		return w.distanceAction(e, o)
	case "LaneChangeAction":
		return w.laneChange(e, o)
	case "LaneOffsetAction":
		return w.laneOffset(e, o)
	case "ActivateControllerAction":
		return w.activation(e, o, "longitudinal", "lateral")
	case "ControllerAction":
		return w.controllerAction(e, o)
	case "VisibilityAction":
		if !e.boolean("sensors") || !e.boolean("traffic") {
			e.fail("VisibilityAction that hides %s from sensors or traffic is not supported", o.name)
		}
	case "AppearanceAction":
	case "RoutingAction", "TrailerAction":
		e.choice().refuse()
	default:
		e.refuse()
	}
	return nil
}

// checkNotEgo refuses an action that would drive the ego. It may only be set up, at once, in Init.
func (w *world) checkNotEgo(e element, o *object, instant bool) {
	if o == w.ego && (w.initialised || !instant) {
		e.fail("%s on %s is not supported, except as a step in Init: the controller drives the ego", e.name, o.name)
	}
}

func (w *world) teleport(e element, o *object) effect {
	w.checkNotEgo(e, o, true)
	to := w.position(e.child("Position"))
	return func() *motion {
		if o.across != nil {
			o.across.stop()
		}
		w.jump(o, to())
		return nil
	}
}

func (w *world) speedAction(e element, o *object) effect {
	d, goal := e.child("SpeedActionDynamics").dynamics(), e.child("SpeedActionTarget").choice()
	var target func() float64
	continuous := false
	switch goal.name {
	case "AbsoluteTargetSpeed":
		speed := goal.between("value", 0, topSpeed)
		target = func() float64 { return speed }
	case "RelativeTargetSpeed":
		other, operand, operate := w.reference(goal), goal.number("value"), binary["+"]
		if goal.oneOf("speedTargetValueType", "delta", "factor") == "factor" {
			operate = binary["*"]
		}
		target = func() float64 { return min(max(0, operate(other.Speed, operand)), topSpeed) }
		continuous = goal.boolean("continuous")
	default:
		goal.refuse()
	}
	w.checkNotEgo(e, o, d.shape == nil && !d.limited && !continuous)
	if !continuous {
		return func() *motion { return w.begin(o, &o.along, changeSpeed(o, target(), d)) }
	}

	rate := math.Inf(1)
	if d.shape != nil {
		if rate = d.amount; d.dimension != "rate" {
			goal.fail("a continuous RelativeTargetSpeed needs a step or a rate, not a %s", d.dimension)
		}
	}
	return func() *motion {
		if d.shape == nil {
			o.Speed = target()
		}
		return w.begin(o, &o.along, &motion{endless: true, update: func() bool {
			o.Accel = min(max((target()-o.Speed)/w.step, -rate), rate)
			return true
		}})
	}
}

func (w *world) distanceAction(e element, o *object) effect {
	other, freespace, continuous := w.reference(e), e.boolean("freespace"), e.boolean("continuous")
	displacement := e.option("displacement", "trailingReferencedEntity", "leadingReferencedEntity", "any")
	distance, timeGap := 0.0, 0.0
	if e.has("timeGap") {
		timeGap = e.size("timeGap")
	} else {
		distance = e.size("distance")
	}
	limits, limited := e.only("DynamicConstraints").optional("DynamicConstraints")
	top, accel, braking := limits.numberOr("maxSpeed", topSpeed), limits.numberOr("maxAcceleration", largest), limits.numberOr("maxDeceleration", largest)
	w.checkNotEgo(e, o, !limited && !continuous)

	return func() *motion {
		first, second, sign := other, o, -1.0
		if displacement == "leadingReferencedEntity" || displacement == "any" && o.Position > other.Position {
			first, second, sign = o, other, 1
		}
		shortfall := func() float64 { // m by which o must move forward
			now := first.Position - second.Position
			if freespace {
				now = second.gapTo(first)
			}
			return sign * (distance + timeGap*second.Speed - now)
		}
		if limited {
			// The standard leaves the controller open. This one is critically damped, at 0.5 rad/s.
			return w.begin(o, &o.along, &motion{endless: continuous, update: func() bool {
				const near = 0.05 // m, and m/s
				lag := other.Speed - o.Speed
				o.Accel = w.steer(o, min(max(shortfall()/4+lag, -braking), accel), min(top, topSpeed))
				return continuous || math.Abs(shortfall()) > near || math.Abs(lag) > near
			}})
		}
		w.jump(o, point{o.Position + shortfall(), o.t})
		return w.begin(o, &o.along, &motion{endless: true, update: func() bool {
			if continuous {
				o.Speed, o.Accel = other.Speed, other.Accel
				o.Position += shortfall()
			}
			return continuous
		}})
	}
}

func (w *world) laneChange(e element, o *object) effect {
	d, offset := e.child("LaneChangeActionDynamics").dynamics(), e.numberOr("targetLaneOffset", 0)
	goal := e.child("LaneChangeTarget").only("AbsoluteTargetLane", "RelativeTargetLane").choice()
	lane := goal.integer("value")
	target := func() float64 { return w.laneCentre(goal, lane) }
	if goal.name == "RelativeTargetLane" {
		other := w.reference(goal)
		target = func() float64 { return w.laneBeside(goal, other, lane) }
	}
	return func() *motion { return w.begin(o, &o.across, w.moveAcross(o, target()+offset, d)) }
}

func (w *world) laneOffset(e element, o *object) effect {
	if e.boolean("continuous") {
		e.fail("a continuous LaneOffsetAction is not supported")
	}
	manner := e.child("LaneOffsetActionDynamics")
	form, accel := manner.shape(), math.Abs(manner.numberOr("maxLateralAcc", largest))
	if form != nil && form.peakBend == 0 {
		manner.fail("a linear LaneOffsetAction is not supported: maxLateralAcc does not say how long it takes")
	}
	goal := e.child("LaneOffsetTarget").only("AbsoluteTargetLaneOffset", "RelativeTargetLaneOffset").choice()
	offset, base := goal.number("value"), func() float64 { return w.laneBeside(goal, o, 0) }
	if goal.name == "RelativeTargetLaneOffset" {
		other := w.reference(goal)
		base = func() float64 { return other.t }
	}
	return func() *motion {
		target, d := base()+offset, dynamics{shape: form, dimension: "time"}
		if form != nil && target != o.t {
			d.amount = math.Sqrt(form.peakBend * math.Abs(target-o.t) / accel)
		}
		return w.begin(o, &o.across, w.moveAcross(o, target, d))
	}
}

// controllerAction reads a ControllerAction, which in version 1.0 holds several parts.
func (w *world) controllerAction(holder element, o *object) (result effect) {
	for e := range holder.children() {
		var part effect
		switch e.name {
		case "ActivateControllerAction":
			part = w.activation(e, o, "longitudinal", "lateral")
		case "AssignControllerAction":
			part = w.activation(e, o, "activateLongitudinal", "activateLateral")
		case "OverrideControllerValueAction":
			for control := range e.children() {
				if control.boolean("active") {
					control.fail("an active %s in OverrideControllerValueAction is not supported", control.name)
				}
			}
		default:
			e.refuse()
		}
		if part != nil {
			result = part
		}
	}
	return result
}

// activation reads the attributes that hand an object to its controller, or take it back.
func (w *world) activation(e element, o *object, longitudinal, lateral string) effect {
	on := e.has(longitudinal) && e.boolean(longitudinal)
	if o != w.ego && (on || e.has(lateral) && e.boolean(lateral)) {
		e.fail("%s on %s is not supported: only the ego, %s, has a controller", e.name, o.name, w.ego.name)
	}
	if o != w.ego || !e.has(longitudinal) {
		return nil
	}
	w.manual = w.manual || on // the controller waits for its turn
	return func() *motion { w.manual = !on; return nil }
}
