//! Functions that we know and do not provide, so that calling one says which family it belongs to.

pub const FAMILIES: &[(&str, &str)] = &[
    (
        "symbolic maths",
        "sym syms solve dsolve vpa vpasolve subs simplify expand collect limit taylor laplace ilaplace fourier \
         ifourier ztrans iztrans jacobian hessian symsum int pretty latex matlabFunction heaviside dirac assume",
    ),
    (
        "control systems",
        "tf ss zpk step impulse bode nyquist nichols rlocus margin feedback series parallel lsim c2d d2c pole \
         pzmap dcgain ctrb obsv place acker lqr lqe kalman care dare lyap dlyap pid stepinfo minreal tf2ss ss2tf",
    ),
    (
        "filter design and signal analysis",
        "butter cheby1 cheby2 ellip besself buttord cheb1ord cheb2ord ellipord fir1 fir2 firpm remez firls \
         kaiserord filtfilt bilinear impinvar designfilt freqs tf2zp zp2tf tf2sos sosfilt impz grpdelay \
         resample decimate upfirdn pwelch spectrogram specgram findpeaks medfilt1 sgolayfilt",
    ),
    (
        "tables and other MATLAB data types",
        "table readtable writetable array2table table2array cell2table struct2table timetable categorical \
         datetime duration string dictionary",
    ),
    (
        "graphical interfaces and mouse input",
        "uicontrol uimenu uipanel uitable uifigure uibutton uigetfile uiputfile uigetdir uiwait uiresume guidata \
         gui_mainfcn guide inputdlg questdlg errordlg warndlg helpdlg listdlg msgbox ginput waitfor",
    ),
    (
        "specialised plots and video",
        "gscatter heatmap lsline refline isosurface contourslice streamslice streamtube streamribbon voronoin \
         semilogxerr semilogyerr loglogerr whitebg rotate VideoWriter VideoReader",
    ),
    ("network access", "urlread urlwrite webread webwrite websave weboptions web ftp tcpclient serial serialport"),
    ("sound devices", "audioplayer audiorecorder audiodevinfo record recordblocking getaudiodata"),
    ("Java and compiled extensions", "javaObject javaMethod javaaddpath javaclasspath javaArray mex mkoctfile"),
    (
        "image processing",
        "imresize imrotate imfilter fspecial edge imhist histeq imadjust im2bw imbinarize graythresh imdilate \
         imerode strel bwlabel regionprops medfilt2 imnoise imcrop",
    ),
    (
        "machine-learning toolboxes",
        "fitlm fitglm fitcsvm fitctree fitcknn svmtrain svmpredict trainNetwork feedforwardnet newff patternnet \
         cvpartition fitcnb fitcdiscr fitrtree fitgmdist TreeBagger linkage dendrogram dbscan silhouette lasso \
         crossval perfcurve nlinfit anova1",
    ),
    (
        "the less common sparse tools",
        "etree etreeplot treelayout treeplot dmperm sprank symbfact ccolamd csymamd spaugment spstats spparms \
         pcr minres lsqr symmlq graph digraph",
    ),
    ("classes without classdef", "superiorto inferiorto"),
    ("boundary-value and partial differential equations", "bvp4c bvp5c bvpinit bvpset pdepe dde23"),
    ("parallel and GPU computing", "parpool gpuArray spmd pararrayfun parcellfun"),
];
