%% 数字信号处理实验：频谱分析与滤波
clc; clear; close all;
rand('state', 8);
Fs = 1000;              % 采样频率
N = 500;                % 采样点数
t = (0:N-1)/Fs;
clean = sin(2*pi*20*t) + 0.5*cos(2*pi*50*t + pi/4);
x = clean + 0.8*sin(2*pi*220*t) + 0.6*(rand(size(t)) - 0.5);
snr_db = @(s, ref) 10*log10(sum(ref.^2)/sum((s - ref).^2));

%% 1. 单边幅度谱
Y = fft(x);
P2 = abs(Y/N);
P1 = P2(1:N/2+1);
P1(2:end-1) = 2*P1(2:end-1);
f = Fs*(0:N/2)/N;
locs = find(P1(2:end-1) > P1(1:end-2) & P1(2:end-1) > P1(3:end) & P1(2:end-1) > 0.2) + 1;
for k = locs
    fprintf('频率 %5.1f Hz  幅度 %.3f  相位 %7.2f 度\n', f(k), P1(k), rad2deg(angle(Y(k))));
end
Y(locs).'
parseval = abs(sum(x.^2) - sum(abs(Y).^2)/N) < 1e-9
restored = max(abs(ifft(Y) - x)) < 1e-12
figure(1);
subplot(211); plot(t*1000, x); xlabel('t/ms'); title('时域波形');
subplot(212); stem(f, P1, 'Marker', 'none'); xlim([0 Fs/2]); title('幅度谱');

%% 2. 窗函数法设计 FIR 低通
M = 40; fc = 100/Fs; n = -M/2:M/2;
windows = struct('name', {'rect', 'hanning', 'hamming', 'blackman'}, ...
                 'w', {ones(M+1,1), hanning(M+1), hamming(M+1), blackman(M+1)});
figure(2); hold on;
for w = windows
    h = 2*fc*sinc(2*fc*n).*w.w';
    h = h/sum(h);
    [H, fr] = freqz(h, 1, 256, Fs);
    y = conv(x, h, 'same');
    fprintf('%-9s 阻带 %6.1f dB, 信噪比 %5.2f dB\n', w.name, max(20*log10(abs(H(fr > 180)))), snr_db(y, clean));
    plot(fr, 20*log10(abs(H) + eps));
end
legend({windows.name}); ylim([-120 5]); grid on;
phase = unwrap(angle(H(1:30)));
fprintf('群延迟 %.2f 点\n', -mean(diff(phase)./diff(2*pi*fr(1:30)/Fs)));

%% 3. 双线性变换设计四阶巴特沃斯
order = 4;
poles = tan(pi*fc)*exp(1j*pi*(2*(1:order) + order - 1)/(2*order));
zp = (1 + poles)./(1 - poles)
a = real(poly(zp))
b = poly(-ones(1, order));
b = b*sum(a)/sum(b)
if all(abs(roots(a)) < 1), disp('系统稳定'), else, disp('系统不稳定'), end
impulse = filter(b, a, [1 zeros(1, 9)])
[first, state] = filter(b, a, x(1:250));
forward = [first filter(b, a, x(251:end), state)];
both = fliplr(filter(b, a, forward(end:-1:1)));
fprintf('单向 %.2f dB, 零相位 %.2f dB\n', snr_db(forward, clean), snr_db(both, clean));

%% 4. 滑动平均、中值滤波与重采样
spiky = clean; spiky(25:50:end) = 5;
fprintf('均值 %.2f dB, 中值 %.2f dB\n', snr_db(movmean(spiky, 5), clean), snr_db(movmedian(spiky, 5), clean));
for method = {'nearest', 'linear', 'pchip', 'spline'}
    back = interp1(t(1:4:end), clean(1:4:end), t(1:497), method{:});
    disp([method{1}, blanks(9 - length(method{1})), num2str(snr_db(back, clean(1:497)), '%.1f')]);
end
r = real(ifft(abs(fft(x, 2^nextpow2(2*N))).^2));
[~, lag] = max(r(20:200));
period = (lag + 18)/Fs

%% 5. 量化并保存为 WAV
q = int16(both/max(abs(both))*32767);
q(1:8)
name = [tempname, '.wav'];
audiowrite(name, double(q')/32768, Fs);
[sound_, rate] = audioread(name);
delete(name);
fprintf('%d 点, %d Hz, 有效值 %.3f\n', length(sound_), rate, sqrt(mean(sound_.^2)));
frames = reshape(x, 50, []).*hamming(50);
S = abs(fft(frames));
[~, strongest] = max(S(1:25, :))
figure(3); imagesc(20*log10(S(1:25, :))); axis xy; colorbar;
