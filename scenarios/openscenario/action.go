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
		return func() *motion { w.remove(o); return nil }
	}
	e.fail("%s of %s is not supported", e.name, o.name)
	return nil
}

// privateAction reads a PrivateAction for one actor. It returns nil for one that cannot change the motion.
func (w *world) privateAction(holder element, o *object) effect {
	e := holder.choice()
	if e.name == "LongitudinalAction" || e.name == "LateralAction" || e.name == "RoutingAction" {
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
	case "FollowTrajectoryAction":
		return w.followTrajectory(e, o)
	case "ActivateControllerAction":
		return w.activation(e, o, "longitudinal", "lateral")
	case "ControllerAction":
		return w.controllerAction(e, o)
	case "VisibilityAction":
		if !e.boolean("sensors") || !e.boolean("traffic") {
			e.fail("VisibilityAction that hides %s from sensors or traffic is not supported", o.name)
		}
	case "AppearanceAction":
	case "TrailerAction":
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
		if w.jump(o, to()); o == w.ego && math.Abs(math.Sin(o.heading)) > slight {
			e.fail("%s at %.0f° to the road is not supported: the ego faces along it", o.name, o.heading*180/math.Pi)
		}
		return nil
	}
}

func (w *world) speedAction(e element, o *object) effect {
	d, goal := e.child("SpeedActionDynamics").dynamics(), e.child("SpeedActionTarget").choice()
	var target func() float64
	var other *object
	continuous := false
	switch goal.name {
	case "AbsoluteTargetSpeed":
		speed := goal.between("value", 0, topSpeed)
		target = func() float64 { return speed }
	case "RelativeTargetSpeed":
		other = w.reference(goal)
		operand, operate := goal.number("value"), binary["+"]
		if goal.oneOf("speedTargetValueType", "delta", "factor") == "factor" {
			operate = binary["*"]
		}
		target = func() float64 { return min(max(0, operate(other.Speed, operand)), topSpeed) }
		continuous = goal.boolean("continuous")
	default:
		goal.refuse()
	}
	if o == w.ego && o.controlled && w.initialised && !continuous {
		return w.commandEgo(e, target)
	}
	w.checkNotEgo(e, o, d.shape == nil && !d.limited && !continuous)
	if !continuous {
		return func() (m *motion) {
			speed := target()
			w.backdate(o, func() { m = w.begin(o, &o.along, changeSpeed(o, speed, d)) })
			return m
		}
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
		return w.begin(o, &o.along, &motion{endless: true, follows: other, update: func() bool {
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
	limits, limited := e.only("DynamicConstraints").within("DynamicConstraints"), e.holds("DynamicConstraints")
	top, accel, braking := limits.numberOr("maxSpeed", topSpeed), limits.numberOr("maxAcceleration", largest), limits.numberOr("maxDeceleration", largest)
	w.checkNotEgo(e, o, !limited && !continuous)

	return func() *motion {
		first, second, sign := other, o, -1.0
		if displacement == "leadingReferencedEntity" || displacement == "any" && other.isBehind(o) {
			first, second, sign = o, other, 1
		}
		shortfall := func() float64 { // m by which o must move forward
			now := o.direction() * (first.s - second.s)
			if freespace {
				now = second.gapTo(first, o.direction())
			}
			return sign * (distance + timeGap*second.Speed - now)
		}
		if limited {
			// The standard leaves the controller open. This one is critically damped, at 0.5 rad/s.
			return w.begin(o, &o.along, &motion{endless: continuous, follows: other, update: func() bool {
				const near = 0.05 // m, and m/s
				lag := other.Speed - o.Speed
				o.Accel = w.limitAccel(o, min(max(shortfall()/4+lag, -braking), accel), min(top, topSpeed))
				return continuous || math.Abs(shortfall()) > near || math.Abs(lag) > near
			}})
		}
		w.jump(o, pose{point{o.s + o.direction()*shortfall(), o.t}, o.heading})
		return w.begin(o, &o.along, &motion{endless: true, follows: other, update: func() bool {
			if continuous {
				o.Speed, o.Accel = other.Speed, other.Accel
				o.s += o.direction() * shortfall()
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
		target = func() float64 { return w.laneBeside(goal, other, int(other.direction())*lane) }
	}
	return func() *motion { return w.moveAcross(o, target()+offset, d) }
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
	offset := goal.number("value")
	place := func() float64 { return w.laneBeside(goal, o, 0) + offset }
	if goal.name == "RelativeTargetLaneOffset" {
		other := w.reference(goal)
		place = func() float64 { return other.t + other.direction()*offset }
	}
	return func() *motion {
		target, d := place(), dynamics{shape: form, dimension: "time"}
		if form != nil && target != o.t {
			d.amount = math.Sqrt(form.peakBend * math.Abs(target-o.t) / accel)
		}
		return w.moveAcross(o, target, d)
	}
}
