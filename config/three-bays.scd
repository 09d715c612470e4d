<?xml version="1.0" encoding="UTF-8"?>
<!-- A small example for docs/commissioning.md: three bays with a relay each, and a merging unit in the first. -->
<SCL xmlns="http://www.iec.ch/61850/2003/SCL" version="2007" revision="B" release="4">
  <Header id="three-bays"/>
  <Communication>
    <SubNetwork name="Bus">
      <ConnectedAP iedName="Q1_MU" apName="P1">
        <SMV ldInst="MU01" cbName="MSVCB01">
          <Address><P type="MAC-Address">01-0C-CD-04-00-01</P><P type="APPID">4001</P><P type="VLAN-ID">000</P></Address>
        </SMV>
      </ConnectedAP>
      <ConnectedAP iedName="Q1_RELAY" apName="P1">
        <GSE ldInst="PROT" cbName="Trip">
          <Address><P type="MAC-Address">01-0C-CD-01-00-01</P><P type="APPID">0001</P><P type="VLAN-ID">000</P></Address>
        </GSE>
        <GSE ldInst="PROT" cbName="Events">
          <Address><P type="MAC-Address">01-0C-CD-01-00-04</P><P type="APPID">0004</P><P type="VLAN-ID">000</P></Address>
        </GSE>
      </ConnectedAP>
      <ConnectedAP iedName="Q2_RELAY" apName="P1">
        <GSE ldInst="PROT" cbName="Trip">
          <Address><P type="MAC-Address">01-0C-CD-01-00-02</P><P type="APPID">0002</P><P type="VLAN-ID">000</P></Address>
        </GSE>
      </ConnectedAP>
      <ConnectedAP iedName="Q3_RELAY" apName="P1">
        <GSE ldInst="PROT" cbName="Trip">
          <Address><P type="MAC-Address">01-0C-CD-01-00-03</P><P type="APPID">0003</P><P type="VLAN-ID">000</P></Address>
        </GSE>
      </ConnectedAP>
    </SubNetwork>
  </Communication>
  <IED name="Q1_MU">
    <AccessPoint name="P1">
      <Server>
        <Authentication/>
        <LDevice inst="MU01">
          <LN0 lnClass="LLN0" inst="" lnType="LLN0">
            <DataSet name="MSVCB01Set"><FCDA ldInst="MU01" lnClass="TCTR" lnInst="1" doName="AmpSv" fc="MX"/></DataSet>
            <Inputs>
              <ExtRef iedName="Q1_RELAY" ldInst="PROT" lnClass="PTRC" lnInst="1" doName="Tr" daName="general"
                serviceType="GOOSE" srcCBName="Trip"/>
            </Inputs>
            <SampledValueControl name="MSVCB01" datSet="MSVCB01Set" smvID="Q1_MU01" confRev="1" smpRate="80" nofASDU="1"><SmvOpts/></SampledValueControl>
          </LN0>
          <LN lnClass="TCTR" inst="1" lnType="TCTR"/>
        </LDevice>
      </Server>
    </AccessPoint>
  </IED>
  <IED name="Q1_RELAY">
    <AccessPoint name="P1">
      <Server>
        <Authentication/>
        <LDevice inst="PROT">
          <LN0 lnClass="LLN0" inst="" lnType="LLN0">
            <DataSet name="TripSet"><FCDA ldInst="PROT" lnClass="PTRC" lnInst="1" doName="Tr" daName="general" fc="ST"/></DataSet>
            <DataSet name="EventsSet"><FCDA ldInst="PROT" lnClass="PTRC" lnInst="1" doName="Op" daName="general" fc="ST"/></DataSet>
            <Inputs>
              <ExtRef iedName="Q1_MU" ldInst="MU01" lnClass="TCTR" lnInst="1" doName="AmpSv"
                serviceType="SMV" srcCBName="MSVCB01"/>
              <ExtRef iedName="Q2_RELAY" ldInst="PROT" lnClass="PTRC" lnInst="1" doName="Tr" daName="general"
                serviceType="GOOSE" srcCBName="Trip"/>
              <ExtRef iedName="Q3_RELAY" ldInst="PROT" lnClass="PTRC" lnInst="1" doName="Tr" daName="general"
                serviceType="GOOSE" srcCBName="Trip"/>
            </Inputs>
            <GSEControl name="Trip" datSet="TripSet" appID="Q1_RELAY_Trip" confRev="1"/>
            <GSEControl name="Events" datSet="EventsSet" appID="Q1_RELAY_Events" confRev="1"/>
          </LN0>
          <LN lnClass="PTRC" inst="1" lnType="PTRC"/>
        </LDevice>
      </Server>
    </AccessPoint>
  </IED>
  <IED name="Q2_RELAY">
    <AccessPoint name="P1">
      <Server>
        <Authentication/>
        <LDevice inst="PROT">
          <LN0 lnClass="LLN0" inst="" lnType="LLN0">
            <DataSet name="TripSet"><FCDA ldInst="PROT" lnClass="PTRC" lnInst="1" doName="Tr" daName="general" fc="ST"/></DataSet>
            <Inputs>
              <ExtRef iedName="Q1_RELAY" ldInst="PROT" lnClass="PTRC" lnInst="1" doName="Tr" daName="general"
                serviceType="GOOSE" srcCBName="Trip"/>
              <ExtRef iedName="Q3_RELAY" ldInst="PROT" lnClass="PTRC" lnInst="1" doName="Tr" daName="general"
                serviceType="GOOSE" srcCBName="Trip"/>
            </Inputs>
            <GSEControl name="Trip" datSet="TripSet" appID="Q2_RELAY_Trip" confRev="1"/>
          </LN0>
          <LN lnClass="PTRC" inst="1" lnType="PTRC"/>
        </LDevice>
      </Server>
    </AccessPoint>
  </IED>
  <IED name="Q3_RELAY">
    <AccessPoint name="P1">
      <Server>
        <Authentication/>
        <LDevice inst="PROT">
          <LN0 lnClass="LLN0" inst="" lnType="LLN0">
            <DataSet name="TripSet"><FCDA ldInst="PROT" lnClass="PTRC" lnInst="1" doName="Tr" daName="general" fc="ST"/></DataSet>
            <Inputs>
              <ExtRef iedName="Q1_RELAY" ldInst="PROT" lnClass="PTRC" lnInst="1" doName="Tr" daName="general"
                serviceType="GOOSE" srcCBName="Trip"/>
              <ExtRef iedName="Q1_RELAY" ldInst="PROT" lnClass="PTRC" lnInst="1" doName="Op" daName="general"
                serviceType="GOOSE" srcCBName="Events"/>
              <ExtRef iedName="Q2_RELAY" ldInst="PROT" lnClass="PTRC" lnInst="1" doName="Tr" daName="general"
                serviceType="GOOSE" srcCBName="Trip"/>
            </Inputs>
            <GSEControl name="Trip" datSet="TripSet" appID="Q3_RELAY_Trip" confRev="1"/>
          </LN0>
          <LN lnClass="PTRC" inst="1" lnType="PTRC"/>
        </LDevice>
      </Server>
    </AccessPoint>
  </IED>
  <DataTypeTemplates>
    <LNodeType id="LLN0" lnClass="LLN0"><DO name="NamPlt" type="LPL"/></LNodeType>
    <LNodeType id="PTRC" lnClass="PTRC"><DO name="Tr" type="ACT"/><DO name="Op" type="ACT"/></LNodeType>
    <LNodeType id="TCTR" lnClass="TCTR"><DO name="AmpSv" type="SAV"/></LNodeType>
    <DOType id="LPL" cdc="LPL"><DA name="vendor" fc="DC" bType="VisString255"/></DOType>
    <DOType id="ACT" cdc="ACT"><DA name="general" fc="ST" bType="BOOLEAN" dchg="true"/></DOType>
    <DOType id="SAV" cdc="SAV"><DA name="instMag" fc="MX" bType="Struct" type="Analogue"/><DA name="q" fc="MX" bType="Quality"/></DOType>
    <DAType id="Analogue"><BDA name="i" bType="INT32"/></DAType>
  </DataTypeTemplates>
</SCL>
