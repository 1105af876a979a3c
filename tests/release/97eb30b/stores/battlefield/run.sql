PRAGMA application_id = 1111644787;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE games (
    id INTEGER PRIMARY KEY, seating INTEGER NOT NULL, number INTEGER NOT NULL,
    seed INTEGER NOT NULL, summary BLOB NOT NULL, metrics BLOB, detail BLOB
);
INSERT INTO "games" VALUES(1,1,0,187620216983702,X'9B920101924848A6726F756E6473063ACE9179D5ED921E1C92000092CE00010718CDFABDC290',NULL,X'789C95914D0E823010463D4A13B6B3A0A5D31FAFE0862B106565D4C4A0E7309EC245E1441EC612D2CE348185CB8FCCC77B337D7F77FBD056465C6ECF5E78D031B8255850E150A9143006BD0403FAD35F4F6278DCAF71DE2E5F35F8B1AD7C1A9132169A945C0C987EE5793BA391A31B421B301C8DB93C667403B22ED835675B6247915C9F6642370CDDF12CE234A9B85245131DC1F07A437515988C0FCCC5131DC16ED1A799B12E63B80C6EF1A79942916EA38ADBD898FE76B0DCC1940EB87A03C56FC01FBC446289448EB484C46D24ED298B3D1DDFF3F503EDC6ECD8');
INSERT INTO "games" VALUES(2,2,0,187620216983702,X'9B920201923446A6726F756E64730637CECBEF432E921B1C92000092CDE75FCD9E50C290',NULL,X'789C8D914D0E823010463D4A13B6B3A0EDF4EF0C6EB8025156464C0C7A0EE3295C0027E2300E216D870889CBAF9DAFEF0DBCA783EBABC28AEBEDD9880048C12FC181FA34ED59748F7B4BA76E394508435584255890B23F163A264FC1C476E0ED0430196041D1BC8AF38602C61BDC44FB15BACC68078EA37D6A0F092D4BBE9C05CDD936B34924B5C71950775D7DBA089ACE2A8656652A21C32D385E57B9AE998B243C7341BEBADDC38F3364DBC6711BCF1FC0D8A0E97D9F92FB18D0FF2B84DF6FCEA954E77F7F45C11D0AAE2998299E515E5F7F9EE012');
CREATE TABLE lists (id INTEGER PRIMARY KEY, run INTEGER NOT NULL, games TEXT NOT NULL);
INSERT INTO "lists" VALUES(1,1,'[[1,[0,1]],[2,[1,0]]]');
CREATE TABLE runs (id INTEGER PRIMARY KEY, manifest TEXT NOT NULL);
INSERT INTO "runs" VALUES(1,'{"release":"0.1.0+1fd6bf016e5d","command":"bbz tournament Greedy Settler --game battlefield --set rounds=6 --set width=14 --set height=14 --set knights=2 --set peasants=2 --record all --games 2 --out out --workers 1 --json","title":"Battlefield","game_id":"battlefield","game":{"kind":"builtin","where":"","member":"battlefield","folders":[],"payload":"","sources":{},"passing":false},"options":{"players":2,"width":14,"height":14,"rounds":6,"knights":2,"peasants":2,"layout":"","knight_strength":100,"peasant_strength":0,"castle_strength":1000,"min_damage":15,"max_damage":30,"kill_bonus":20,"births":[[125,14],[250,12],[500,10],[1000,8],[2000,6],[4000,4]],"birth_radius":4,"scoring":"captures","points":{}},"limits":{"move_time":1.0,"setup_time":30.0,"memory":2048},"strict":false,"isolate":false,"anchor":null,"bots":[{"name":"Greedy","source":"Greedy","params":{},"status":"ok","error":"","origin":{"kind":"builtin","where":"","member":"Greedy","folders":[],"payload":"","sources":{},"passing":false},"files":{}},{"name":"Settler","source":"Settler","params":{},"status":"ok","error":"","origin":{"kind":"builtin","where":"","member":"Settler","folders":[],"payload":"","sources":{},"passing":false},"files":{}}],"complete":true,"verdict":""}');
CREATE TABLE seatings (id INTEGER PRIMARY KEY, terms INTEGER NOT NULL, versions TEXT NOT NULL);
INSERT INTO "seatings" VALUES(1,1,'[2, 3]');
INSERT INTO "seatings" VALUES(2,1,'[3, 2]');
CREATE TABLE versions (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, identity TEXT NOT NULL, files TEXT NOT NULL
);
INSERT INTO "versions" VALUES(1,'','666c4ff7148a173c8cd032c848739a9f','{}');
INSERT INTO "versions" VALUES(2,'Greedy','f273a8131c7c9ecff30dd00a1b27d929','{}');
INSERT INTO "versions" VALUES(3,'Settler','69b48a15faa1bf4845855122131b136d','{}');
CREATE INDEX games_by_key ON games (seating, number, seed);
COMMIT;
