belief network "garden"
node rain {
  name : "Rain at the café";
  type : discrete [ 2 ] = { "yes", "no" };
  position : (40, 20);
}
node hose {
  type : discrete [ 3 ] = { "off", "low", "high" };
}
node wet {
  type : discrete [ 2 ] = { "yes", "no" };
}
probability ( rain ) {
  0.2, 0.8;
}
probability ( hose | rain ) {
  (1) : 0.5, 0.3, 0.2;
  (0) : 0.9, 0.1, 0.0;
}
probability ( wet | rain, hose ) {
  (0, 0) : 0.8, 0.2;
  (1, 0) : 0.0, 1.0;
  (0, 1) : 0.9, 0.1;
  (1, 1) : 0.4, 0.6;
  (0, 2) : 1.0, 0.0;
  (1, 2) : 0.7, 0.3;
}
