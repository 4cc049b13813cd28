"""The larger airlines, each as its IATA code, its ICAO code and its names.

One that shares its IATA code with a passenger airline has its ICAO code twice.
"""

AIRLINES = """
AA AAL American; DL DAL Delta; UA UAL United; WN SWA Southwest; AS ASA Alaska; B6 JBU JetBlue; NK NKS Spirit
F9 FFT Frontier; G4 AAY Allegiant/Allegiant Air; HA HAL Hawaiian; SY SCX Sun Country; MX MXY Breeze
XP VXP Avelo; OO SKW SkyWest; YX RPA Republic; MQ ENY Envoy/Envoy Air; 9E EDV Endeavor/Endeavor Air
OH JIA PSA; QX QXE Horizon/Horizon Air; YV ASH Mesa; PT PDT Piedmont; ZW AWI Air Wisconsin; G7 GJS GoJet
C5 UCA CommuteAir; 9K KAP Cape Air; VX VRD Virgin America; AC ACA Air Canada; RV ROU Air Canada Rouge
QK JZA Jazz/Jazz Aviation; WS WJA WestJet; TS TSC Air Transat; PD POE Porter; F8 FLE Flair; WG SWG Sunwing
AM AMX Aeromexico; Y4 VOI Volaris; VB VIV Viva Aerobus; CM CMP Copa; AV AVA Avianca; TA TAI TACA
LA LAN LATAM/LATAM Chile; JJ TAM LATAM Brasil/TAM Linhas Aereas; LP LPE LATAM Peru; PZ LAP LATAM Paraguay
G3 GLO Gol/Gol Linhas Aereas; AD AZU Azul/Azul Linhas Aereas; 2Z PTB Voepass/Passaredo
H2 SKU Sky Airline
AR ARG Aerolineas Argentinas; JA JAT JetSMART; OB BOV Boliviana de Aviacion; BW BWA Caribbean
BA BAW British Airways; CJ CFE BA CityFlyer; VS VIR Virgin Atlantic; U2 EZY easyJet; EC EJU easyJet Europe
DS EZS easyJet Switzerland; LS EXS Jet2/Jet2.com; BY TOM TUI Airways; LM LOG Loganair; EI EIN Aer Lingus
FR RYR Ryanair; RK RUK Ryanair UK; W6 WZZ Wizz Air; W9 WUK Wizz Air UK; W4 WMT Wizz Air Malta
AF AFR Air France; A5 HOP Air France Hop; KL KLM KLM Royal Dutch; WA KLC KLM Cityhopper; HV TRA Transavia
TO TVF Transavia France; OR TFL TUI fly Netherlands; TB JAF TUI fly Belgium; X3 TUI TUIfly; SS CRL Corsair
TX FWI Air Caraibes; UU REU Air Austral; BF FBU French Bee; XK CCM Air Corsica; SN BEL Brussels; LG LGL Luxair
LH DLH Lufthansa/Deutsche Lufthansa; CL CLH Lufthansa CityLine; EW EWG Eurowings; DE CFG Condor
4Y OCN Discover; EN DLA Air Dolomiti; LX SWR Swiss; WK EDW Edelweiss/Edelweiss Air; 2L OAW Helvetic
OS AUA Austrian; SK SAS Scandinavian/SAS Scandinavian; DY NOZ Norwegian/Norwegian Air Shuttle
D8 NSZ Norwegian Air Sweden; WF WIF Wideroe; N0 NBT Norse Atlantic; AY FIN Finnair; FI ICE Icelandair
RC FLI Atlantic Airways; BT BTI airBaltic; LO LOT LOT Polish; OK CSA Czech; QS TVS Smartwings; RO ROT Tarom
FB LZB Bulgaria Air; JU ASL Air Serbia; OU CTN Croatia; A3 AEE Aegean; OA OAL Olympic Air; GQ SEH Sky Express
IB IBE Iberia; I2 IBS Iberia Express; YW ANE Air Nostrum; VY VLG Vueling; UX AEA Air Europa; V7 VOE Volotea
NT IBB Binter/Binter Canarias; TP TAP TAP Air Portugal/TAP Portugal; S4 RZO Azores; AZ ITY ITA
NO NOS Neos; KM KMM KM Malta/Air Malta; TK THY Turkish; PC PGT Pegasus; XQ SXS SunExpress; XC CAI Corendon
SU AFL Aeroflot; S7 SBI Siberia; U6 SVR Ural; PS AUI Ukraine; B2 BRU Belavia; J2 AHY Azerbaijan
KC KZR Air Astana; HY UZB Uzbekistan; EK UAE Emirates; EY ETD Etihad; QR QTR Qatar; FZ FDB flydubai
G9 ABY Air Arabia; SV SVA Saudia/Saudi Arabian; XY KNE flynas; GF GFA Gulf Air; WY OMA Oman Air
KU KAC Kuwait; J9 JZR Jazeera; RJ RJA Royal Jordanian; ME MEA Middle East; LY ELY El Al/El Al Israel
MS MSR EgyptAir; AT RAM Royal Air Maroc; AH DAH Air Algerie; TU TAR Tunisair; ET ETH Ethiopian; KQ KQA Kenya
SA SAA South African; 4Z LNK Airlink; FA SFR FlySafair; WB RWD RwandAir; DT DTA TAAG/TAAG Angola
MK MAU Air Mauritius; MD MDG Air Madagascar; HM SEY Air Seychelles; AI AIC Air India; IX AXB Air India Express
6E IGO IndiGo; SG SEJ SpiceJet; UK VTI Vistara; QP AKJ Akasa Air; PK PIA Pakistan; UL ALK SriLankan
BG BBC Biman/Biman Bangladesh; CA CCA Air China; MU CES China Eastern; CZ CSN China Southern; HU CHH Hainan
ZH CSZ Shenzhen; MF CXA Xiamen/Xiamen Air; 3U CSC Sichuan; SC CDG Shandong; FM CSH Shanghai; 9C CQH Spring
HO DKH Juneyao/Juneyao Air; GS GCR Tianjin; JD CBJ Beijing Capital; KY KNA Kunming; KN CUA China United
CX CPA Cathay Pacific; UO HKE HK Express/Hong Kong Express; HX CRK Hong Kong; NX AMU Air Macau
CI CAL China Airlines; BR EVA EVA Air; JX SJX Starlux; JL JAL Japan; NH ANA All Nippon; MM APJ Peach
GK JJP Jetstar Japan; BC SKY Skymark; ZG TZP Zipair; KE KAL Korean Air; OZ AAR Asiana; 7C JJA Jeju Air
LJ JNA Jin Air; TW TWB T'way/T'way Air; BX ABL Air Busan; SQ SIA Singapore; TR TGW Scoot; MH MAS Malaysia
AK AXM AirAsia; D7 XAX AirAsia X; FD AIQ Thai AirAsia; TG THA Thai; PG BKP Bangkok; VN HVN Vietnam
VJ VJC VietJet/VietJet Air; GA GIA Garuda/Garuda Indonesia; JT LNI Lion Air; ID BTK Batik Air; QG CTV Citilink
PR PAL Philippine; 5J CEB Cebu Pacific; BI RBA Royal Brunei; QF QFA Qantas; JQ JST Jetstar
VA VOZ Virgin Australia; ZL RXA Rex/Regional Express; NZ ANZ Air New Zealand; FJ FJI Fiji
PX ANG Air Niugini; TN THT Air Tahiti Nui; SB ACI Aircalin; UP BHS Bahamasair; AZ AZA Alitalia
IR IRA Iran Air
"""

ALL_CARGO = """
FX FDX FedEx/FedEx Express/Federal Express; 5X UPS United Parcel Service; 5Y GTI Atlas Air
PO PAC Polar Air Cargo
K4 CKS Kalitta Air; GB ABX ABX Air; 8C ATN Air Transport International; M6 AJT Amerijet; KD WGN Western Global
9S SOO Southern Air; W8 CJT Cargojet; CV CLX Cargolux; C8 ICV Cargolux Italia; GEC GEC Lufthansa Cargo
3S BOX AeroLogic; QY BCS European Air Transport/EAT Leipzig; D0 DHK DHL/DHL Air/DHL Aviation; MP MPH Martinair
3V TAY ASL Airlines Belgium/TNT; RU ABW AirBridgeCargo; VI VDA Volga-Dnepr; 7L AZG Silk Way West; MB MNB MNG
KZ NCA Nippon Cargo; CK CKK China Cargo; CAO CAO Air China Cargo; O3 CSS SF Airlines; CF CYZ China Postal
YG HYT YTO Cargo; LD AHK Air Hong Kong; BZ BDA Blue Dart/Blue Dart Aviation; UC LCO LATAM Cargo Chile
M3 LTG LATAM Cargo Brasil; L7 LAE LATAM Cargo Colombia; QT TPA Avianca Cargo/Tampa Cargo; 6R TNO AeroUnion
"""

# The three alliances, and airlines that sell only their own flights.
GROUPS = {
    "Star Alliance": "A3 AC AI AV BR CA CM ET LH LO LX MS NH NZ OS OU OZ SA SN SQ TG TK TP UA ZH",
    "oneworld": "AA AS AT AY BA CX IB JL MH QF QR RJ UL",
    "SkyTeam": "AF AM AR CI DL GA KE KL KQ ME MF MU RO SV UX VN VS",
    "Southwest": "WN",
    "Spirit": "NK",
    "Allegiant": "G4",
    "Ryanair": "FR RK",
    "easyJet": "U2 EC DS",
    "Wizz Air": "W6 W9 W4",
    "Jet2": "LS",
}
