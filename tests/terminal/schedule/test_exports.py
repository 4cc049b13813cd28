"""Invented rows, in the layouts that real publishers export."""

import pytest

from tests.terminal.schedule.builders import DAY, arrivals, departures, kept, schedule
from wayworks import InputError
from wayworks.common.files import Upload
from wayworks.common.tables import Reading
from wayworks.terminal.observations import read_counts

# The file, the airport, and the day's flights, seats (150 each, where nothing tells) and first departure.
SCHEDULES = {
    "ANAC's flown flights": (
        (
            "Sigla ICAO Empresa Aérea;Número Voo;Código DI;Código Tipo Linha;Modelo Equipamento;Sigla ICAO Ae"
            "roporto Origem;Partida Prevista;Partida Real;Sigla ICAO Aeroporto Destino;Chegada Prevista;Chega"
            "da Real;Situação Voo;Referência\n"
            "AZU;4001;0;N;E195;SBKP;15/07/2027 06:10;15/07/2027 06:14;SBRF;15/07/2027 09:20;15/07/2027 09:15;"
            "REALIZADO;2027-07-15\n"
            "GLO;1202;0;N;B738;SBKP;15/07/2027 07:00;15/07/2027 07:31;SBGL;15/07/2027 08:05;15/07/2027 08:30;"
            "REALIZADO;2027-07-15\n"
            "TAM;3303;0;N;A320;SBKP;15/07/2027 08:00;;SBBR;15/07/2027 09:40;;CANCELADO;2027-07-15\n"
            "AZU;4002;0;N;E195;SBRF;15/07/2027 10:10;15/07/2027 10:14;SBKP;15/07/2027 13:20;15/07/2027 13:15;"
            "REALIZADO;2027-07-15\n"
        ),
        "SBKP",
        (2, 293, "06:10"),
    ),
    "ANAC's planned flights": (
        (
            "Cód. Empresa;Empresa;Nr. Voo;Equip.;Seg;Ter;Qua;Qui;Sex;Sáb;Dom;Qtde Assentos;Nº SIROS;Data Regi"
            "stro;Início Operação;Fim Operação;Natureza Operação;Tipo Serviço;Objeto Transporte;Nr. Etapa;Cód"
            " Origem;Arpt Origem;Cód Destino;Arpt Destino;Partida Prevista;Chegada Prevista;Codeshare\n"
            "AZU;AZUL LINHAS AÉREAS;4001;E195;1;2;3;4;5;6;7;118;AZU-01;13/01/2027 14:59:45;2027-07-01;2027-07"
            "-31;DOMÉSTICA;REGULAR DE PASSAGEIROS;PASSAGEIROS;1;SBKP;CAMPINAS - SP;SBRF;RECIFE - PE;06:10;09:"
            "20;\n"
            "GLO;GOL LINHAS AÉREAS;1202;B738;1;0;3;0;5;0;0;186;GLO-01;14/01/2027 10:00:00;2027-07-01;2027-07-"
            "31;DOMÉSTICA;REGULAR DE PASSAGEIROS;PASSAGEIROS;1;SBKP;CA"
            "MPINAS - SP;SBGL;RIO - RJ;07:00;08:05;\n"
            "GLO;GOL LINHAS AÉREAS;1204;B738;0;0;0;4;0;0;0;186;GLO-02;14/01/2027 10:00:00;2027-07-01;2027-07-"
            "31;DOMÉSTICA;REGULAR DE PASSAGEIROS;PASSAGEIROS;1;SBKP;CA"
            "MPINAS - SP;SBGL;RIO - RJ;17:00;18:05;\n"
        ),
        None,
        (2, 304, "06:10"),
    ),
    "OAG's schedules": (
        (
            "carrier,fltno,depapt,depctry,arrapt,arrctry,deptim,arrtim,days,distance,inpacft,seats,efffrom,ef"
            "fto,NFlts\n"
            'XA,124,OSL,NO,BGO,NO,0730,0825,"   4",202,738,186,20270701,20270731,5\n'
            'XA,126,OSL,NO,BGO,NO,1730,1825," 2",202,738,186,20270701,20270731,4\n'
            "XB,31,OSL,NO,CPH,DK,0900,1010,1234567,321,32N,180,20270701,20270731,31\n"
            "XB,32,CPH,DK,OSL,NO,1100,1210,1234567,321,32N,180,20270701,20270731,31\n"
        ),
        "OSL",
        (2, 366, "07:30"),
    ),
    "nycflights13": (
        (
            "year,month,day,dep_time,sched_dep_time,dep_delay,arr_time,sched_arr_time,arr_delay,carrier,fligh"
            "t,tailnum,origin,dest,air_time,distance,hour,minute,time_hour\n"
            "2027,7,15,527,525,2,830,819,11,XA,15,N1XA,EWR,IAH,227,1400,5,25,2027-07-15T09:00:00Z\n"
            "2027,7,15,NA,640,NA,NA,905,NA,XB,17,NA,EWR,MIA,NA,1085,6,40,2027-07-15T10:00:00Z\n"
            "2027,7,15,702,700,2,830,819,11,XA,19,N2XA,JFK,BOS,47,187,7,0,2027-07-15T11:00:00Z\n"
        ),
        "EWR",
        (2, 300, "05:25"),
    ),
    "Avinor": (
        (
            "AIRPORT,DEP_ARR,AIRLINE_IATA,FLIGHT_ID,TO_FROM,INT_DOM_SCHENGEN,GATE_STAND,CANCELLED,SCHEDULED_T"
            "IME\n"
            "OSL,DEP,SK,SK251,BGO,D,A12,,2027-07-15 06:10:00\n"
            "OSL,DEP,DY,DY1302,LGW,I,F14,C,2027-07-15 07:00:00\n"
            "OSL,ARR,SK,SK252,BGO,D,14,,2027-07-15 08:40:00\n"
            "OSL,DEP,KL,KL1142,AMS,S,E8,,2027-07-15 09:00:00\n"
            "TRD,DEP,SK,SK331,OSL,D,31,,2027-07-15 06:30:00\n"
        ),
        "OSL",
        (2, 300, "06:10"),
    ),
    "Aena's boards": (
        (
            "flightNumber;plane;dep_date;dep_time;dep_airport_name;dep_airport_code;dep_terminal;dep_status;d"
            "ep_counter;dep_door;arr_date;arr_time;arr_airport_name;ar"
            "r_airport_code;arr_terminal;arr_status\n"
            "IBE3100;AIRBUS A320;15/07/27;06:10;MADRID-BARAJAS;MAD;4;Salida prevista a las 06:10;810-859;J52;"
            "15/07/27;07:30;BARCELONA-EL PRAT;BCN;T1;Llegada prevista a las 07:30\n"
            "AEA7001;BOEING 737-800;15/07/27;07:00;MADRID-BARAJAS;MAD;2;Cancelado;401-420;E70;15/07/27;08:20;"
            "PALMA DE MALLORCA;PMI;N;Cancelado\n"
            "VLG1001;AIRBUS A321;15/07/27;08:00;MADRID-BARAJAS;MAD;4;Salida prevista a las 08:00;900-910;K80;"
            "15/07/27;09:20;BARCELONA-EL PRAT;BCN;T1;Llegada prevista a las 09:20\n"
        ),
        None,
        (2, 370, "06:10"),
    ),
    "an airline's operations system": (
        (
            "DATE,FLT,TYPE,REG,AC,DEP,ARR,STD,STA,ETD\n"
            "15.07.2027,101,J,OK-XAA,738,PRG,AYT,06:10,10:00,06:20\n"
            "15.07.2027,102,J,OK-XAA,738,AYT,PRG,11:00,13:00,\n"
            "15.07.2027,903,P,OK-XAB,738,PRG,BRQ,07:00,07:40,\n"
            "15.07.2027,105,C,OK-XAC,7M8,PRG,HRG,08:00,13:10,\n"
        ),
        "PRG",
        (2, 350, "06:10"),
    ),
    "BTS's monthly file": (
        (
            "Year,Quarter,Month,DayofMonth,DayOfWeek,FlightDate,Reporting_Airline,DOT_ID_Reporting_Airline,IA"
            "TA_CODE_Reporting_Airline,Tail_Number,Flight_Number_Reporting_Airline,OriginAirportID,Origin,Ori"
            "ginCityName,OriginState,DestAirportID,Dest,DestCityName,DestState,CRSDepTime,DepTime,DepDelay,De"
            "pTimeBlk,WheelsOff,CRSArrTime,ArrTime,ArrDelay,Cancelled,CancellationCode,Diverted,CRSElapsedTim"
            "e,AirTime,Flights,Distance\n"
            '2027,3,7,15,4,2027-07-15,XA,19805,XA,N1XA,101,11278,DCA,"Washington, DC",VA,10397,ATL,"Atlanta, '
            'GA",GA,0610,0608,-2.00,0600-0659,0620,0800,0755,-5.00,0.00,,0.00,110.00,85.00,1.00,547.00\n'
            '2027,3,7,15,4,2027-07-15,XA,19805,XA,N2XA,103,11278,DCA,"Washington, DC",VA,13930,ORD,"Chicago, '
            'IL",IL,0700,,,0700-0759,,0810,,,1.00,B,0.00,130.00,,1.00,612.00\n'
            '2027,3,7,15,4,2027-07-15,XB,19790,XB,N3XB,105,11278,DCA,"Washington, DC",VA,10721,BOS,"Boston, M'
            'A",MA,0800,0801,1.00,0800-0859,0815,0930,0925,-5.00,0.00,,0.00,90.00,60.00,1.00,399.00\n'
            '2027,3,7,15,4,2027-07-15,XB,19790,XB,N3XB,106,10721,BOS,"Boston, MA",MA,11278,DCA,"Washington, D'
            'C",VA,1030,1031,1.00,1000-1059,1045,1210,1205,-5.00,0.00,,0.00,100.00,65.00,1.00,399.00\n'
        ),
        "DCA",
        (2, 300, "06:10"),
    ),
    "an airport's day list": (
        (
            "Date,Time,Flight,AirlineCode,Airline,Dest,DestName\n"
            "15-07-2027,0610,XQ215,XQ,Sun Express,AYT,AYT (Antalya - Turkey)\n"
            "15-07-2027,0700,XC102,XC,Corendon Airlines,AYT,AYT (Antalya - Turkey)\n"
            "15-07-2027,0700,XC248,XC,Corendon Airlines,AYT,AYT (Antalya - Turkey)\n"
        ),
        None,
        (3, 450, "06:10"),
    ),
    "a weekly extract with cabins": (
        "Weekly schedule from OSL,,,,,,,,,,\n,,,,,,,,,,\n"
        "Mkt Al,Orig,Dest,Flight,Seats,First,Econ,Dep Time,Eff Date,Disc Date,Op Days\n"
        "XA,OSL,FRA,101,180,0,168,0700,2027-07-01,2027-07-30,1234567\n"
        "XB,OSL,DXB,160,360,8,310,1410,2027-07-01,2027-07-30,.2.4..7\n"
        ",,,,,,,,,,\n,Query,,,,,,,,,\n,From,,OSL,,,,,,,\n,Most stops,,,,,,0,,,\n",
        None,
        (2, 540, "07:00"),
    ),
    "BTS's download": (
        "FL_DATE,OP_UNIQUE_CARRIER,OP_CARRIER_FL_NUM,ORIGIN_AIRPORT_ID,ORIGIN,DEST,CRS_DEP_TIME,DEP_TIME,"
        "CRS_ARR_TIME,ARR_TIME,CANCELLED,\n"
        "7/15/2027 12:00:00 AM,XA,101,11278,DCA,ATL,0600,0558,0755,0749,0.00,\n"
        "7/15/2027 12:00:00 AM,XA,102,11278,DCA,ATL,0005,0010,0155,0149,0.00,\n"
        "7/15/2027 12:00:00 AM,XA,103,11278,DCA,ORD,1830,,1945,,1.00,\n"
        "7/15/2027 12:00:00 AM,XA,104,10397,ATL,DCA,0900,0901,1045,1040,0.00,\n",
        "DCA",
        (2, 300, "00:05"),
    ),
    "OAG's analyser": (
        (
            "Carrier1,Carrier1Name,FlightNo1,OpCar,DepAirport,DepAirportName,DepTerminal,DepCity,ArrAir"
            "port,ArrAirportName,ArrTerminal,ArrCity,LocalDepTime,LocalArrTime,LocalArrday,LocaldaysOfO"
            "p,ArrdaysOfOp,Service,Seats,FstSeats,BusSeats,EcoSeats,EffFrom,EffTo,ElapsedTime,Stops,Spe"
            "cificAcft,Routing,Frequency\n"
            "SK,SAS,451,O,OSL,Oslo Gardermoen,,OSL,CPH,Copenhagen,3,CPH,0610,0720,,1234567,1234567,J,18"
            "0,0,0,180,01-Jul-2027,31-Jul-2027,01:10,0,32N,OSLCPH,31\n"
            "LH,Lufthansa,6001,N,OSL,Oslo Gardermoen,,OSL,CPH,Copenhagen,3,CPH,0610,0720,,1234567,12345"
            "67,J,180,0,0,180,01-Jul-2027,31-Jul-2027,01:10,0,32N,OSLCPH,31\n"
            "TG,Thai,955,O,OSL,Oslo Gardermoen,,OSL,BKK,Bangkok,,BKK,1400,0610,1,   4  7,1   5  ,J,321,"
            "0,32,289,01-Jul-2027,31-Jul-2027,11:10,0,359,OSLBKK,9\n"
        ),
        None,
        (2, 501, "06:10"),
    ),
    "Eurocontrol's archive": (
        (
            "ECTRL ID,ADEP,ADES,FILED OFF BLOCK TIME,FILED ARRIVAL TIME,ACTUAL OFF BLOCK TIME,ACTUAL AR"
            "RIVAL TIME,AC Type,AC Operator,AC Registration,ICAO Flight Type,STATFOR Market Segment,Req"
            "uested FL\n"
            "1001,BIKF,EGLL,15-07-2027 06:10:00,15-07-2027 09:05:12,15-07-2027 06:21:00,15-07-2027 09:1"
            "2:00,B38M,ICE,TFXAA,S,Traditional Scheduled,370\n"
            "1002,BIKF,EBLG,15-07-2027 07:00:00,15-07-2027 10:05:12,15-07-2027 07:11:00,15-07-2027 10:1"
            "2:00,B763,ICE,TFXAB,S,All-Cargo,370\n"
            "1003,BIKF,LEAL,15-07-2027 08:00:00,15-07-2027 12:05:12,15-07-2027 08:01:00,15-07-2027 12:1"
            "2:00,B38M,ICE,TFXAC,N,Charter,370\n"
        ),
        None,
        (2, 350, "06:10"),
    ),
    "Schiphol's feed": (
        (
            "flight_id,flight_name,schedule_date,schedule_time,actual_landing_time,actual_off_block_tim"
            "e,aircraft_type,aircraft_registration,flight_direction\n"
            "140001,KL1001,2027-07-15,06:10:00,,2027-07-15T06:15:00.000+02:00,73H,PHXAA,D\n"
            "140002,DL9001,2027-07-15,06:10:00,,2027-07-15T06:15:00.000+02:00,73H,PHXAA,D\n"
            "140003,KL0808,2027-07-15,06:30:00,2027-07-15T06:20:00.000+02:00,,77W,PHXAB,A\n"
            "140004,HV5001,2027-07-15,07:00:00,,2027-07-15T07:04:00.000+02:00,73H,PHXAC,D\n"
        ),
        None,
        (2, 350, "06:10"),
    ),
}
COUNTS = {
    "TSA's weekly report": (
        "Date,Hour of Day,Airport,,City,State,Checkpoint,Total Pax + KCM PAX\n"
        "7/15/2027,05:00,ANC,Anchorage International,Anchorage,AK,South Checkpoint,208\n"
        ',,DCA,Washington National,Arlington,VA,North,"1,020"\n'
        ",,,,,,South,640\n"
        ",06:00,ANC,Anchorage International,Anchorage,AK,South Checkpoint,190\n"
        ",,DCA,Washington National,Arlington,VA,North,900\n"
        ",,,,,,South,740\n"
    ),
    "TSA's older report": (
        "Date,Hour of Day,Airport,,City,State,Checkpoint,PMIS - Total Customer Throughput (Unadjusted)\n"
        "7/15/2027,05:00,DCA,Washington National,Arlington,VA,North,1020\n"
        "7/15/2027,05:00,DCA,Washington National,Arlington,VA,South,640\n"
        "7/15/2027,06:00,DCA,Washington National,Arlington,VA,North,900\n"
        "7/15/2027,06:00,DCA,Washington National,Arlington,VA,South,740\n"
    ),
    "a city's footfall counters": (
        "Date_Time,Year,Month,Mdate,Day,Time,Sensor_ID,Sensor_Name,Hourly_Counts\n"
        "07/15/2027 05:00:00 AM,2027,July,15,Thursday,5,4,North,1020\n"
        "07/15/2027 05:00:00 AM,2027,July,15,Thursday,5,9,South,640\n"
        "07/15/2027 06:00:00 AM,2027,July,15,Thursday,6,4,North,900\n"
        "07/15/2027 06:00:00 AM,2027,July,15,Thursday,6,9,South,740\n"
    ),
    "a data warehouse": (
        "event_date,event_hour,airport_code,airport_city,security_checkpoint,total_traffic\n"
        "2027-07-15,5,DCA,Arlington,North,1020\n"
        "2027-07-15,5,DCA,Arlington,South,640\n"
        "2027-07-15,6,DCA,Arlington,North,900\n"
        "2027-07-15,6,DCA,Arlington,South,740\n"
    ),
}


@pytest.mark.parametrize("layout", SCHEDULES)
def test_a_schedule_is_read_as_it_is_exported(layout):
    content, airport, expected = SCHEDULES[layout]
    flights = kept(schedule(content, airport=airport, date=None).departures(DAY, DAY))
    assert (flights.height, flights["seats"].sum(), f"{flights['departure'][0]:%H:%M}") == expected


@pytest.mark.parametrize("layout", COUNTS)
def test_counts_are_read_as_they_are_exported(layout):
    rows = read_counts(Upload("counts", COUNTS[layout].encode()), airport="DCA").readings
    by_hour = rows.select("start", "value").group_by("start").sum().sort("start")
    assert [(start.hour, value) for start, value in by_hour.select("start", "value").rows()] == [
        (5, 1660),
        (6, 1640),
    ]


def test_a_border_forces_list_of_arrivals():
    content = (
        "IATA,ICAO,Origin,Gate/Stand,Status,Scheduled Date,Scheduled Time,Est Arrival,Act Arrival,Est Cho"
        "x,Act Chox,Est PCP,Total Pax\n"
        "XA0101,XA0101,AMS,12/34,On Chocks,2027-07-15,06:10,06:05,06:04,06:12,06:11,06:20,150\n"
        "XB0202,XB0202,JFK,14/36,Landed,2027-07-15,07:00,07:20,07:21,07:28,,07:40,280\n"
    )
    assert [each[:8] for each in arrivals(content)] == ["15 06:10", "15 07:00"]


def test_headers_that_say_nothing_get_questions_with_the_likely_answers():
    content = (
        "_id,CHOPER,CHFLTN,CHOPERD,CHSTOL,CHPTOL,CHAORD,CHLOC1,CHLOC1D,CHLOC1T,CHLOCCT,CHTERM,CHCINT\n"
        "1,LY,315,EL AL ISRAEL AIRLINES,2027-07-15T06:10:00,2027-07-15T06:25:00,D,LHR,LONDON HEATHROW,LON"
        "DON,UNITED KINGDOM,3,78-99\n"
        "2,LH,687,LUFTHANSA,2027-07-15T07:00:00,2027-07-15T07:00:00,D,FRA,FRANKFURT,FRANKFURT,GERMANY,3,1"
        "-12\n"
        "3,LY,8,EL AL ISRAEL AIRLINES,2027-07-15T08:00:00,2027-07-15T07:50:00,A,JFK,NEW YORK JFK,NEW YORK"
        ",UNITED STATES,3,\n"
    )
    chosen = {}
    for column, likely in [("departure", ("CHSTOL", "CHPTOL")), ("direction", ("CHAORD", ""))]:
        with pytest.raises(InputError) as raised:
            schedule(content, reading=Reading(columns=chosen))
        assert [(each.column, each.values) for each in raised.value.choices] == [(column, likely)]
        chosen[column] = likely[0]
    assert departures(content, reading=Reading(columns=chosen)) == ["15 06:10 LY", "15 07:00 LH"]
