<?xml version="1.0" encoding="ISO-8859-1"?>
<fmiModelDescription fmiVersion="2.0" modelName="follower" guid="{follower}">
  <CoSimulation modelIdentifier="follower"/>
  <UnitDefinitions>
    <Unit name="km/h"><BaseUnit m="1" s="-1" factor="0.2777777777777778"/></Unit>
    <Unit name="ft"/>
    <Unit name="gravities"><BaseUnit m="1" s="-2" factor="9.80665"/></Unit>
  </UnitDefinitions>
  <TypeDefinitions>
    <SimpleType name="Speed"><Real unit="km/h"/></SimpleType>
  </TypeDefinitions>
  <DefaultExperiment stepSize="0.02"/>
  <ModelVariables>
    <ScalarVariable name="V" valueReference="0" causality="input"><Real declaredType="Speed" start="0"/></ScalarVariable>
    <ScalarVariable name="Range" valueReference="1" causality="input"><Real unit="ft" max="500" start="0"/></ScalarVariable>
    <ScalarVariable name="lead_speed_mps" valueReference="2" causality="input"><Real start="0"/></ScalarVariable>
    <ScalarVariable name="has_lead" valueReference="3" causality="input" variability="discrete"><Boolean start="false"/></ScalarVariable>
    <ScalarVariable name="Gain" valueReference="4" causality="parameter" variability="fixed"><Real start="0.2"/></ScalarVariable>
    <ScalarVariable name="Fault" valueReference="5" causality="parameter" variability="tunable"><Integer start="0"/></ScalarVariable>
    <ScalarVariable name="Command" valueReference="6" causality="output"><Real unit="gravities"/></ScalarVariable>
    <ScalarVariable name="Calls" valueReference="7" causality="output" variability="discrete"><Integer/></ScalarVariable>
    <ScalarVariable name="Instances" valueReference="8" causality="output" variability="discrete"><Integer/></ScalarVariable>
    <ScalarVariable name="Resource" valueReference="9" causality="output"><Real/></ScalarVariable>
  </ModelVariables>
  <ModelStructure>
    <Outputs><Unknown index="7"/><Unknown index="8"/><Unknown index="9"/><Unknown index="10"/></Outputs>
  </ModelStructure>
</fmiModelDescription>
