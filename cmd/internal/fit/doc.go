// Package fit finds a car's settings from a log of its commands and its motion.
//
// The model is the shield's: da/dt = (u(t − T) + d(t) − a)/τ, with one τ for
// negative commands and one for the others. The dead time T and the lags come from
// the prediction-error method (Ljung, System Identification): a high-pass filter
// whitens the slow disturbance d, and Gauss–Newton steps with Huber's weights
// minimise what is left. A jackknife over blocks of time gives the standard errors.
// What the model then leaves unexplained bounds the disturbance and the noise.
package fit
